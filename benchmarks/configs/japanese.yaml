# The entities that go by several names in the first 262 pages of the Japanese Wikipedia of July 2022.
name: japanese
shards: 1

models:
  - google-bert/bert-base-multilingual-cased

entities:
  dump: data/wikipedia/jawiki-2022-head.xml.bz2
  min_size: 5
  max_per_name: 3
  max_mentions: 10
  max_occurrences: 12
  titles: false
  metrics: [euclidean, standardised]
  draws: 1
