import shutil
from pathlib import Path

import pytest
import torch
from transformers import AutoConfig, AutoModel


@pytest.fixture
def build(tiny_model, tmp_path):
    """Save a random model of any architecture, with 3 layers of 2 heads and the tiny model's tokenizer."""

    def save(kind, maker=AutoModel.from_config, **settings):
        usual = {
            "vocab_size": AutoConfig.from_pretrained(tiny_model).vocab_size,
            "hidden_size": 16,
            "num_hidden_layers": 3,
            "num_attention_heads": 2,
            "intermediate_size": 32,
            "max_position_embeddings": 66,
            "initializer_range": 0.3,
            "pad_token_id": 0,
        }
        given = {name: value for name, value in (usual | settings).items() if value is not None}
        torch.manual_seed(0)
        maker(AutoConfig.for_model(kind, **given)).save_pretrained(tmp_path)
        for file in Path(tiny_model).glob("tokenizer*"):
            shutil.copy(file, tmp_path)
        return tmp_path

    return save
