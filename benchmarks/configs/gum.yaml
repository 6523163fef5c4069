# Names, descriptions and pronouns in the 38 biographies and travel guides of GUM, from its own CoNLL-U.
name: gum
shards: 1

entities:
  mentions: data/mentions/gum-bio-voyage.conllu.xz
  min_size: 5
  max_occurrences: 12
  titles: false
  metrics: [euclidean, standardised]
  draws: 1
