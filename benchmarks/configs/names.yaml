# Every layer of four models, on the entities of the English dump that go by several names.
name: names
shards: 1

models:
  - google-bert/bert-base-uncased
  - FacebookAI/roberta-base
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M

entities:
  dump: data/wikipedia/enwiki-2006-head.xml.bz2
  types: [data/wikipedia/entity-types.tsv]
  min_size: 6
  max_per_name: 3
  max_mentions: 10
  max_occurrences: 12
  titles: false
  metrics: [euclidean, standardised]
  draws: 1
