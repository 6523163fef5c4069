# The environment of most rules. Conda takes a CUDA build of PyTorch if this machine has a GPU.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - huggingface_hub=1.32.0
  - jinja2=3.1.6
  - llvmlite=0.50.0
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.5.4
  - pandas=3.0.6
  - plotly=7.1.0
  - pot=0.9.6.post1
  - protobuf=7.35.1
  - pyarrow=25.0.0
  - python-isal=1.8.0
  - pytorch=2.13.0
  - pyyaml=6.0.3
  - rapidfuzz=3.14.6
  - regex=2026.9.29
  - safetensors=0.8.0
  - scikit-learn=1.9.1
  - scipy=1.18.1
  - sentencepiece=0.2.1
  - tokenizers=0.23.3
  - tqdm=4.70.1
  - transformers=5.17.0
