# The paper-scale sample of wikipedia.yaml at hidden state 0 alone, which takes minutes.
name: embeddings
shards: 1

entities:
  dump: data/wikipedia/enwiki-2006-head.xml.bz2
  types: [data/wikipedia/entity-types.tsv]
  max_mentions: 100
  extra_sentences: 48000
  single_subword: true
  layer: 0
  other_layers: []
  metrics: [euclidean]
