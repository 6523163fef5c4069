description: The entity study. Give exactly one of `mentions`, `dump` and `wikilinks`.
type: [object, "null"]
additionalProperties: false
$defs:
  layer:
    description: A hidden state's number, from 0 (the embeddings), or `last`.
    anyOf:
      - {type: integer, minimum: 0}
      - const: last
properties:
  mentions:
    description: >-
      A source or a list of them, each a table with `text`, `entity`, optionally `type`, and `start` and `end`
      or `mention`; CoNLL-U with `Entity=`; NIF; JSON Lines documents with span lists; or the sample of
      Sakata et al. A source is a path, or exactly one of the keys `path`, `url` and `example`.
    if: {type: array}
    then:
      minItems: 1
      items: {$ref: common.schema.yaml#/source}
    else: {$ref: common.schema.yaml#/source}
  dump:
    $ref: common.schema.yaml#/source
    description: >-
      A MediaWiki `pages-articles` dump, whose links are the mentions. A path, or exactly one of the keys
      `path` and `url`.
  wikilinks:
    description: >-
      The UMass Wikilinks shards with contexts, as a list of sources. `{001..109}` in a path or address
      stands for each of those numbers.
    type: array
    minItems: 1
    items: {$ref: common.schema.yaml#/source}
  types:
    description: >-
      A list of tables with `entity` and `type`, or of DBpedia's instance types. With any, only the entities
      that they list are measured.
    type: array
    items: {$ref: common.schema.yaml#/source}
    default: []
  redirects:
    description: A list of tables with `source` and `target`, or of DBpedia's redirects. A dump brings its own.
    type: array
    items: {$ref: common.schema.yaml#/source}
    default: []
  min_size:
    description: The fewest members of a cluster, entity or word.
    type: integer
    minimum: 2
    default: 10
  max_entities:
    description: Measure a random choice of this many entities at most. Without it, all.
    type: [integer, "null"]
    minimum: 1
    default: null
  max_mentions:
    description: Keep a random choice of this many mentions of an entity at most. Without it, all.
    type: [integer, "null"]
    minimum: 2
    default: null
  max_per_name:
    description: >-
      Keep this many of an entity's mentions that are spelt alike at most, which leaves room for its rarer
      names. Below `min_size`, it keeps only the entities with several names. Without it, all.
    type: [integer, "null"]
    minimum: 1
    default: null
  expressions:
    description: The kinds of mention to measure. The others are left out, and are no ordinary words either.
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [name, description, pronoun, date]}
    default: [name, description, pronoun]
  max_occurrences:
    description: Keep a random choice of this many occurrences of an ordinary word at most. Without it, all.
    type: [integer, "null"]
    minimum: 2
    default: null
  extra_sentences:
    description: Ordinary words come from the mentions' sentences, and from this many random ones of the corpus.
    type: integer
    minimum: 0
    default: 0
  single_subword:
    description: Keep only the ordinary words that are one subword to the first model, as the paper does.
    type: boolean
    default: false
  titles:
    description: >-
      Also measure with each mention replaced by its entity's name, less a final parenthesis. Turn it off
      if your entities are named by identifiers.
    type: boolean
    default: true
  layer:
    $ref: entities.schema.yaml#/$defs/layer
    description: The hidden state of the tables, clusters and strays, as a number from 0 (the embeddings) or `last`.
    default: last
  other_layers:
    description: >-
      The other hidden states to measure, as `all` or a list of numbers and `last`. They cost no more forward
      passes, but each takes 3 GB of disk for a million vectors of BERT-base.
    anyOf:
      - const: all
      - type: array
        items: {$ref: entities.schema.yaml#/$defs/layer}
    default: all
  metrics:
    description: >-
      The distances to measure by. The first fills the tables, clusters and strays. `standardised` is the
      cosine once each dimension has mean 0 and variance 1.
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [euclidean, cosine, standardised]}
    default: [euclidean, cosine, standardised]
  matched_size:
    description: >-
      The size to which the size-matched comparison cuts every cluster; smaller ones sit it out. Without it,
      `min_size`.
    type: [integer, "null"]
    minimum: 2
    default: null
  draws:
    description: How many random cuts the size-matched comparison averages.
    type: integer
    minimum: 1
    maximum: 1000
    default: 5
  twice:
    description: >-
      Labels of models to measure a second time, as `<label>+twice`, with each sentence given twice and read in
      its second copy. That lets a decoder see what follows a mention.
    type: array
    uniqueItems: true
    items: {type: string}
    default: []
  map:
    description: >-
      The entities and words to draw on the 2-D map. Without any, the entities with most strays and the
      clusters that took them.
    type: array
    maxItems: 8
    uniqueItems: true
    items: {type: string}
    default: []
