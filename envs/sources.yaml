# Downloading and reading corpora. Kept apart, so that a new PyTorch reads no corpus again.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - conllu=6.0.0
  - ftfy=6.3.1
  - numpy=2.4.6
  - pandas=3.0.6
  - pyarrow=25.0.0
  - python-isal=1.8.0
  - rdflib=7.6.0
  - requests=2.34.2
  - thriftpy2=0.6.0
  - tqdm=4.70.1
  - urllib3=2.8.0
