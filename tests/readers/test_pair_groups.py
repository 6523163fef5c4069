import pandas as pd
import pytest

from lmgeom.errors import InputError
from lmgeom.readers.pair_groups import linked_groups
from lmgeom.readers.pairs import read_pairs


@pytest.fixture
def sample(tmp_path):
    def draw(rows, size, seed=0):
        pd.DataFrame(rows, columns=["sentence1", "sentence2", "group"]).to_csv(
            tmp_path / "p.csv", index=False
        )
        return read_pairs(tmp_path / "p.csv", sample=size, seed=seed)

    return draw


def test_blank_sentences_link_nothing():
    pairs = pd.DataFrame({"sentence1": ["a", "b", "", "c"], "sentence2": ["", " ", "", "a"]})
    assert pd.factorize(linked_groups(pairs))[0].tolist() == [0, 1, 2, 0]


def test_a_sample_is_whole_groups_in_file_order(sample):
    rows = [(f"a{n % 50}", f"b{n}", "") for n in range(200)]
    drawn = sample(rows, 42)
    assert drawn["sentence1"].value_counts().tolist() == [4] * 10
    assert drawn["row"].is_monotonic_increasing
    assert drawn["sentence2"].tolist() == [f"b{int(number) - 1}" for number in drawn["id"]]
    assert drawn.equals(sample(rows, 42))
    assert not drawn.equals(sample(rows, 42, seed=1))
    assert len(sample(rows, 999)) == 200


@pytest.mark.parametrize("size", [100, 950])
def test_a_group_of_most_pairs_is_drawn_in_proportion(sample, size):
    drawn = sample([("hub" if n < 900 else f"a{n}", f"b{n}", "") for n in range(1000)], size)
    assert len(drawn) == size
    assert (drawn["sentence1"] == "hub").mean() == pytest.approx(0.9, abs=0.08)


def test_named_groups_stay_whole_within_a_large_linked_one(sample):
    drawn = sample([("hub", f"b{n}", f"g{n // 2}") for n in range(100)], 20)
    assert drawn["group"].value_counts().tolist() == [2] * 10


@pytest.mark.parametrize("size", [0, 0.5, "9"])
def test_a_sample_is_a_count(sample, size):
    with pytest.raises(InputError, match="whole number"):
        sample([("a", "b", "")], size)
