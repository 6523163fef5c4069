# Both studies on a small bundled, model-written example. Only the model is downloaded.
# docs/config.md describes every key; workflow/configs/ has the published runs.

name: example  # results go to results/<name>/
models:  # Hugging Face names or folders; list several to compare them
  - google-bert/bert-base-uncased
shards: 2  # jobs per heavy stage: set it to your cores or more

# Remove a section to skip its study. For your own data, give a path such as
# my/dev.tsv, or {url: ..., checksum: "sha256:..."}.
paraphrase:
  datasets:  # columns: sentence1, sentence2, and label (0 or 1) or score
    - name: example
      dev: {example: dev.tsv}
      test: {example: test.tsv}
  vectors:  # add `file:` for word2vec, GloVe or fastText; without it, the model's own table
    - name: embedding-table
  methods: [fgw, wsmd, anchored, fitted]
  alphas: [0.5, 0.8, 0.9, 0.95, 0.96, 0.97, 0.98, 0.99]

entities:
  mentions: {example: mentions.tsv}  # columns: text, entity, type, and mention or start and end
