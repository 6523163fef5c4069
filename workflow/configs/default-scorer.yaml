# Regenerates the scorer that ships as workflow/lmgeom/paraphrase/methods/general.json:
#   snakemake default_scorer --cores 2 --configfile workflow/configs/default-scorer.yaml
# It is written to results/default-scorer/paraphrase/general.json. The target adds the model-written
# contrasts in workflow/contrasts, and joins data sets whose names differ only in brackets.
name: default-scorer

models:
  - name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42

paraphrase:
  methods: []
  datasets:
    # Zhang, Baldridge and He 2019, Google LLC. The rows in pawsx-test-ids.txt are left out, since the
    # test split of PAWS-X translates them.
    - name: PAWS
      dev:
        url: https://huggingface.co/datasets/google-research-datasets/paws/resolve/161ece9501cf0a11f3e48bd356eaa82de46d6a09/labeled_final/validation-00000-of-00001.parquet
        checksum: sha256:7760d829453764ba342a6f562809a8ed21c2c3eec3fd9ffa544089f145d42f6d

    # Yang et al. 2019, Google LLC.
    - name: PAWS-X (de)
      dev: {url: https://storage.googleapis.com/paws/pawsx/x-final.tar.gz, member: x-final/de/dev_2k.tsv}
    - name: PAWS-X (ja)
      dev: {url: https://storage.googleapis.com/paws/pawsx/x-final.tar.gz, member: x-final/ja/dev_2k.tsv}
    - name: PAWS-X (zh)
      dev: {url: https://storage.googleapis.com/paws/pawsx/x-final.tar.gz, member: x-final/zh/dev_2k.tsv}

    # Cer et al. 2017; the scores are CC BY-SA 4.0. The parts under Microsoft Research's terms are left out.
    - name: STS-B (train)
      dev:
        url: https://raw.githubusercontent.com/zhangzhenhu/Semantic-Texual-Similarity-Toolkits/c55a72f51bd15a8bd75114247c06984b432050f9/data/stsbenchmark/sts-train.csv
        checksum: sha256:0f71910b59aa1ad973c5897f0791f3b0965a92b8f82b1a95f3eea9f4162fda82
    - name: STS-B (dev)
      dev:
        url: https://raw.githubusercontent.com/zhangzhenhu/Semantic-Texual-Similarity-Toolkits/c55a72f51bd15a8bd75114247c06984b432050f9/data/stsbenchmark/sts-dev.csv
        checksum: sha256:5d7e944d8b02734b07bfdb5df67db3420c64bed153fcaa1ba47ad03480cf4234
