# Regenerates the scorer that ships as workflow/lmgeom/paraphrase/default.json:
#   snakemake --cores 2 --configfile workflow/configs/default-scorer.yaml -- default_scorer
# It is written to results/default-scorer/paraphrase/default.json.
name: default-scorer

models:
  - name: google-bert/bert-base-uncased
    revision: 86b5e0934494bd15c9632b12f734a8a67f723594

paraphrase:
  methods: []
  datasets:
    - name: PAWS
      dev:
        url: https://huggingface.co/datasets/google-research-datasets/paws/resolve/161ece9501cf0a11f3e48bd356eaa82de46d6a09/labeled_final/validation-00000-of-00001.parquet
        checksum: sha256:7760d829453764ba342a6f562809a8ed21c2c3eec3fd9ffa544089f145d42f6d
    - name: STS-B
      dev:
        url: http://ixa2.si.ehu.es/stswiki/images/4/48/Stsbenchmark.tar.gz
        mirrors: [https://web.archive.org/web/20220101000000id_/http://ixa2.si.ehu.es/stswiki/images/4/48/Stsbenchmark.tar.gz]
        checksum: md5:4eb0065aba063ef77873d3a9c8088811
        member: stsbenchmark/sts-dev.csv
