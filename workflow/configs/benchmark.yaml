# The paraphrase study on public data sets, read as they are published. Remove the sets that you do not
# need; add `sample: 500` to one for a quick run, and more `models` to compare them.
#
# This project has never downloaded any of these addresses. PAWS's checksums are those that other projects
# give for them; the rest were computed from copies of the files at the commits named. To use a copy of your
# own, replace a source with its path.
name: benchmark
shards: 4

models:
  - name: google-bert/bert-base-uncased
    revision: 86b5e0934494bd15c9632b12f734a8a67f723594
  # English models cannot read most of the Chinese and Japanese sets.
  - name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

paraphrase:
  datasets:
    # Zhang, Baldridge and He 2019; Google LLC.
    - name: PAWS
      dev:
        url: https://huggingface.co/datasets/google-research-datasets/paws/resolve/161ece9501cf0a11f3e48bd356eaa82de46d6a09/labeled_final/validation-00000-of-00001.parquet
        checksum: sha256:7760d829453764ba342a6f562809a8ed21c2c3eec3fd9ffa544089f145d42f6d
      test:
        url: https://huggingface.co/datasets/google-research-datasets/paws/resolve/161ece9501cf0a11f3e48bd356eaa82de46d6a09/labeled_final/test-00000-of-00001.parquet
        checksum: sha256:ae342ff12bb84b84b95f468abf5db6cb7c7bd578271299fe9c99be75b8132f4d

    # Cer et al. 2017; the terms differ by source. These are copies: the makers' host is reported to refuse access.
    - name: STS-B
      columns: {category: genre}
      dev:
        url: https://raw.githubusercontent.com/zhangzhenhu/Semantic-Texual-Similarity-Toolkits/c55a72f51bd15a8bd75114247c06984b432050f9/data/stsbenchmark/sts-dev.csv
        checksum: sha256:5d7e944d8b02734b07bfdb5df67db3420c64bed153fcaa1ba47ad03480cf4234
      test:
        url: https://raw.githubusercontent.com/zhangzhenhu/Semantic-Texual-Similarity-Toolkits/c55a72f51bd15a8bd75114247c06984b432050f9/data/stsbenchmark/sts-test.csv
        checksum: sha256:affe45928a66ee5a708531233c95b7dacbbdc57f974f002a3d32ea0180cf816a

    # Marelli et al. 2014; CC BY-NC-SA 3.0. For evaluation only: do not distribute a scorer fitted on it.
    - name: SICK
      dev:
        url: https://raw.githubusercontent.com/brmson/dataset-sts/e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081/data/sts/sick2014/SICK_trial.txt
        checksum: sha256:5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56
      test:
        url: https://raw.githubusercontent.com/brmson/dataset-sts/e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081/data/sts/sick2014/SICK_test_annotated.txt
        checksum: sha256:2b8aa806658d6fc23c6824c83776c2d4fee7556000817b5ec0f982861413b7d0

    # Dolan and Brockett 2005; Microsoft's licence for non-commercial research. For evaluation only, likewise.
    # It has no dev split, so choices are made on its training split.
    - name: MRPC
      dev:
        url: https://raw.githubusercontent.com/wasiahmad/paraphrase_identification/88b208d0d094ab945d2401d9393531be1fec0076/dataset/msr-paraphrase-corpus/msr_paraphrase_train.txt
        checksum: sha256:61a88818ec384d8465297dda1883b469f1b22d442ab90183d13e06233b180591
      test:
        url: https://raw.githubusercontent.com/wasiahmad/paraphrase_identification/88b208d0d094ab945d2401d9393531be1fec0076/dataset/msr-paraphrase-corpus/msr_paraphrase_test.txt
        checksum: sha256:0360d0d3427a0ae14882e2b3a799df0fab6cb5203d5e8ee481949283da62acb6

    # Yang et al. 2019; Google LLC. No checksum is known, so the provenance records what came.
    # Its dev and test are both translated from PAWS dev. Keep each language's own `dev`: without it, choices
    # come from PAWS dev, which holds the English form of these test pairs. Even so, dev and test share
    # first sentences. Pairs with the placeholder NS get no distance.
    - name: PAWS-X-de
      dev: {url: https://storage.googleapis.com/paws/pawsx/x-final.tar.gz, member: x-final/de/dev_2k.tsv}
      test: {url: https://storage.googleapis.com/paws/pawsx/x-final.tar.gz, member: x-final/de/test_2k.tsv}
    - name: PAWS-X-zh
      dev: {url: https://storage.googleapis.com/paws/pawsx/x-final.tar.gz, member: x-final/zh/dev_2k.tsv}
      test: {url: https://storage.googleapis.com/paws/pawsx/x-final.tar.gz, member: x-final/zh/test_2k.tsv}
    - name: PAWS-X-ja
      dev: {url: https://storage.googleapis.com/paws/pawsx/x-final.tar.gz, member: x-final/ja/dev_2k.tsv}
      test: {url: https://storage.googleapis.com/paws/pawsx/x-final.tar.gz, member: x-final/ja/test_2k.tsv}

    # Kurihara, Kawahara and Shibata 2022; CC BY-SA 4.0.
    - name: JSTS
      dev:
        url: https://raw.githubusercontent.com/yahoojapan/JGLUE/6f071c09316baae89c3d083a90985b4b1cb9968c/datasets/jsts-v1.3/valid-v1.3.json
        checksum: sha256:7c0bdcb381179f01096c635d058853d96da1e1248d23fe3f5c2beed5dc2d9b1a
      test:
        url: https://raw.githubusercontent.com/yahoojapan/JGLUE/6f071c09316baae89c3d083a90985b4b1cb9968c/datasets/jsts-v1.3/test-v1.3.json
        checksum: sha256:b31ff21e07f47d580b7eb90802da45bf6a60e34fec886e28df7a21faf4469089
