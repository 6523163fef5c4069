name:
  description: A name of letters, digits, dots, hyphens and underscores, starting with a letter or digit.
  type: string
  pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$

free_name:
  description: Any name on one line, of up to 80 characters, such as `SugarCrepe++` or `PAWS-X (de)`.
  type: string
  maxLength: 80
  pattern: ^[^\s\x00-\x1f]([^\x00-\x1f]*[^\s\x00-\x1f])?$(?!\n)

checksum:
  description: '`sha256:` or `md5:`, then the digest of the download. Without one, the provenance records what came.'
  type: string
  pattern: ^(sha256:[0-9a-fA-F]{64}|md5:[0-9a-fA-F]{32})$

source:
  description: A path, or exactly one of the keys `path`, `url` and `example`.
  type: [string, object]
  minLength: 1
  additionalProperties: false
  oneOf:
    - type: string
    - {type: object, required: [path]}
    - {type: object, required: [url]}
    - {type: object, required: [example]}
  dependentRequired: {mirrors: [url], checksum: [url]}
  properties:
    path: {type: string, description: 'A local file, relative to the folder that the workflow runs in.'}
    url: {type: string, pattern: '^https?://', description: An http or https address.}
    mirrors:
      description: >-
        Other addresses, tried in order. Where one has the same content packed anew, write it as
        `{url: ..., checksum: ...}`.
      type: array
      items:
        description: An http or https address, alone or as `url` beside its own `checksum`.
        type: [string, object]
        pattern: '^https?://'
        additionalProperties: false
        required: [url, checksum]
        properties:
          url: {type: string, pattern: '^https?://', description: An http or https address.}
          checksum: {$ref: 'common.schema.yaml#/checksum'}
    checksum: {$ref: 'common.schema.yaml#/checksum'}
    member: {type: string, description: The one file to take out of a zip or tar archive.}
    example: {enum: [dev.tsv, test.tsv, mentions.tsv], description: A file of the bundled example.}

alphas:
  type: array
  minItems: 1
  maxItems: 100
  items: {type: number, minimum: 0, maximum: 1}

weights:
  description: What a token weighs. IDF is counted on dev.
  enum: [uniform, norm, idf]
  default: idf

skip:
  description: The tokens that get no weight.
  type: array
  uniqueItems: true
  items: {enum: [special, punctuation, stop words, continuations]}
