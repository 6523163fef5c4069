description: The paraphrase study. Leave it out to skip it.
type: [object, "null"]
additionalProperties: false
required: [datasets]
properties:
  datasets:
    description: >-
      Labelled or graded sentence pairs. The first fills the published tables. One with no `dev` is scored
      with the choices made on the first `dev`.
    type: array
    minItems: 1
    items:
      description: A data set has a `name`, and `dev`, `test` or both.
      type: object
      additionalProperties: false
      required: [name]
      anyOf: [{required: [dev]}, {required: [test]}]
      properties:
        name: {$ref: common.schema.yaml#/free_name}
        dev: {$ref: common.schema.yaml#/source}
        test: {$ref: common.schema.yaml#/source}
        columns:
          description: >-
            The files' names for `sentence1`, `sentence2`, `id`, `label`, `score`, `group` or `category`;
            for a file with no header, their positions from 1. Well-known headers need none.
          type: object
          propertyNames: {enum: [sentence1, sentence2, id, label, score, group, category]}
          additionalProperties: {type: [string, integer], minimum: 1}
        sample:
          description: Keep about this many pairs of each split, drawn by `seed` in whole groups.
          type: integer
          minimum: 1
  vectors:
    description: Static word vectors, for WMD, WRD and equation 6. They are paired with the first model.
    type: array
    default: []
    items:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: common.schema.yaml#/name}
        file:
          $ref: common.schema.yaml#/source
          description: >-
            word2vec, GloVe or fastText vectors: a path, or exactly one of the keys `path` and `url`.
            Without one, the model's own word-embedding table.
        lowercase: {type: boolean, default: true, description: Whether text is lower-cased before it is looked up.}
  methods:
    description: The methods to set up on dev. The baselines always run.
    type: array
    uniqueItems: true
    default: [fgw, wsmd, anchored, fitted]
  own:
    description: Further rows of the tables.
    type: array
    default: []
    items:
      description: An entry has a `name`, and exactly one of `function`, `column` and `method`.
      type: object
      additionalProperties: false
      required: [name]
      oneOf:
        - {required: [function], not: {required: [options]}}
        - {required: [column], not: {required: [options]}}
        - required: [method]
          not: {anyOf: [{required: [higher_is_closer]}, {required: [datasets]}, {required: [block]}]}
      properties:
        name: {$ref: common.schema.yaml#/free_name}
        function: {type: string, description: 'As `mine.py:overlap`: from two lists of sentences to their distances.'}
        column: {type: string, description: A column of the data that holds distances.}
        higher_is_closer:
          description: Whether the function or column gives similarities.
          type: boolean
          default: false
        block:
          description: What the function or column took from labelled pairs, which decides its block in tables.
          enum: [no labels, selected, fitted]
          default: no labels
        datasets:
          description: The data sets that the function or column is for. Without them, all.
          type: array
          items: {type: string}
        method: {type: string, description: 'A built-in method, or your own class as `mine.py:Mine`.'}
        options: {type: object, description: The options of `method`.}
  state:
    description: The hidden state that gives word vectors. 0 is the embedding output.
    type: integer
    minimum: 0
    default: 0
  heads:
    description: >-
      The heads to choose among, such as `["1/9", "2/8"]`, or whole layers, such as `[5, "5-12"]`. Without them, every head.
    type: [array, "null"]
    minItems: 1
    default: null
    items:
      description: Write layer/head, a layer, or first-last for several layers, all counted from 1.
      type: [string, integer]
      minimum: 1
      pattern: ^[1-9][0-9]*([/-][1-9][0-9]*)?$
  alphas:
    description: The weights of the structure term that `fgw` and `anchored` choose among.
    $ref: common.schema.yaml#/alphas
    default: [0.5, 0.8, 0.9, 0.95, 0.96, 0.97, 0.98, 0.99]
  max_heads:
    description: The most heads whose distances are averaged. Cross-validation within dev decides how many.
    type: integer
    minimum: 1
    default: 5
  losses:
    description: The losses that `fgw` is run with.
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [absolute, squared]}
    default: [absolute, squared]
  resamples:
    description: Bootstrap resamples behind each interval.
    type: integer
    minimum: 10
    maximum: 100000
    default: 1000
  audit:
    description: How many problems of each sweep are re-solved with POT.
    type: integer
    minimum: 1
    default: 200
