# Both studies as published. About 10 GB of downloads; to use a copy of your own, replace a
# source's `url` and `checksum` with `path`.
name: paper
shards: 8

models:
  - name: google-bert/bert-base-uncased
    revision: 86b5e0934494bd15c9632b12f734a8a67f723594

paraphrase:
  datasets:
    - name: PAWS
      dev:
        url: https://huggingface.co/datasets/google-research-datasets/paws/resolve/161ece9501cf0a11f3e48bd356eaa82de46d6a09/labeled_final/validation-00000-of-00001.parquet
        checksum: sha256:7760d829453764ba342a6f562809a8ed21c2c3eec3fd9ffa544089f145d42f6d
      test:
        url: https://huggingface.co/datasets/google-research-datasets/paws/resolve/161ece9501cf0a11f3e48bd356eaa82de46d6a09/labeled_final/test-00000-of-00001.parquet
        checksum: sha256:ae342ff12bb84b84b95f468abf5db6cb7c7bd578271299fe9c99be75b8132f4d
  vectors:
    - name: word2vec
      file:
        url: https://github.com/RaRe-Technologies/gensim-data/releases/download/word2vec-google-news-300/word2vec-google-news-300.gz
        checksum: md5:a5e5354d40acb95f9ec66d5977d140ef
    - name: GloVe
      file:
        url: https://nlp.stanford.edu/data/glove.840B.300d.zip
        checksum: sha256:c06db255e65095393609f19a4cfca20bf3a71e20cc53e892aafa490347e3849f
        mirrors:
          - url: https://huggingface.co/stanfordnlp/glove/resolve/1db2080b2d94def6e5b0386a523102f9d8849e9d/glove.840B.300d.zip
            checksum: sha256:f47355dd5b267bd10f08671e513790690233c76a9ffd73aa915d78f894a8912e
    - name: fastText
      file:
        url: https://dl.fbaipublicfiles.com/fasttext/vectors-english/crawl-300d-2M.vec.zip

entities:
  wikilinks:
    - url: http://iesl.cs.umass.edu/downloads/wiki-link/context-only/{001..109}.gz
  types:
    - url: https://downloads.dbpedia.org/2016-04/core-i18n/en/instance_types_en.ttl.bz2
    - url: https://downloads.dbpedia.org/2016-04/core-i18n/en/instance_types_transitive_en.ttl.bz2
  redirects:
    - url: https://downloads.dbpedia.org/2016-04/core-i18n/en/transitive_redirects_en.ttl.bz2
  # The paper has 367 persons and places, and 946,586 occurrences of words. The number of sentences
  # that gives as many here is an estimate.
  max_entities: 367
  extra_sentences: 25000
  single_subword: true
  other_layers: [0]
