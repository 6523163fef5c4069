import gzip
import tempfile
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

from lmgeom.errors import InputError
from lmgeom.readers.vectors import read_vectors


def read(content, words=None, name="vectors"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content.encode() if isinstance(content, str) else content)
        tokens, vectors = read_vectors(Path(folder, name), words)
    assert vectors.dtype == np.float32
    return dict(zip(tokens, vectors.tolist(), strict=True))


def binary(rows, end=b"\n"):
    body = b"".join(
        word.encode(errors="surrogateescape") + b" " + np.float32(vector).tobytes() + end
        for word, vector in rows
    )
    return f"{len(rows)} {len(rows[0][1])}\n".encode() + body


def assert_matches(path, reference, words=None):
    tokens, vectors = read_vectors(path, words)
    assert tokens == [token for token in reference.index_to_key if words is None or token in words]
    np.testing.assert_array_equal(vectors, reference[tokens])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("euclidean_vectors.bin", {"binary": True}),
        ("poincare_vectors.bin", {"binary": True}),
        ("lee_fasttext.vec", {}),
        ("crime-and-punishment.vec", {}),
        ("word2vec_pre_kv_c", {}),
        ("EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt", {}),
    ],
)
def test_matches_gensim_on_files_of_the_real_tools(name, options):
    assert_matches(datapath(name), KeyedVectors.load_word2vec_format(datapath(name), **options))


def test_matches_gensim_on_glove():
    lines = Path(datapath("test_glove.txt")).read_bytes()
    with tempfile.TemporaryDirectory() as folder:  # gensim leaks a handle when there is no header
        Path(folder, "headed").write_bytes(b"%d 50\n" % lines.count(b"\n") + lines)
        assert_matches(datapath("test_glove.txt"), KeyedVectors.load_word2vec_format(f"{folder}/headed"))


@pytest.mark.parametrize("options", [{"binary": True}, {}, {"write_header": False}])
def test_subset_of_a_file_of_many_blocks(tmp_path, options):
    reference = KeyedVectors(100)
    reference.add_vectors([f"é{i}" for i in range(2000)], np.random.default_rng(0).normal(size=(2000, 100)))
    reference.save_word2vec_format(str(tmp_path / "v"), **options)
    assert_matches(tmp_path / "v", reference, {"absent", *reference.index_to_key[1::2]})


def test_matches_gensim_on_real_vectors(real_data):
    path = real_data / "vectors/glove-840B-paws.300d.bin.gz"
    assert_matches(path, KeyedVectors.load_word2vec_format(str(path), binary=True))


@given(st.integers(1, 5), st.integers(1, 4), st.integers(0, 10**6), st.sampled_from([b"", b"\n"]))
def test_small_binary_files_are_not_taken_for_text(count, width, seed, end):
    vectors = np.random.default_rng(seed).normal(size=(count, width)).astype(np.float32)
    rows = [(f"w{i}", vector) for i, vector in enumerate(vectors.tolist())]
    assert read(binary(rows, end)) == dict(rows)


@pytest.mark.parametrize(
    "content",
    [
        "a 1 0.5\n7 -2 0\na 9 9",
        "\ufeff2 2\r\na 1 0.5 \r\n\r\n7 -2 0 \r\n",
        "\na\t1\t5e-1\n7  -2  0\n",
        binary([("a", [1, 0.5]), ("7", [-2, 0]), ("a", [9, 9])]),
    ],
)
def test_layouts_and_duplicates(content):
    assert read(content) == {"a": [1, 0.5], "7": [-2, 0]}
    assert read(content, ["7", "b"]) == {"7": [-2, 0]}
    assert read(content, []) == {}


@pytest.mark.parametrize("token", [". . .", ".\xa0.\xa0.", "at name@domain.com", "Apollo 11", "\x85"])
def test_tokens_with_spaces(token):
    content = gzip.compress(f"a 0 0\n{token} 1 2\n. 3 4\n".encode())
    assert read(content, [token, ".", "at"], "v.gz") == {token: [1, 2], ".": [3, 4]}


def test_word_cut_inside_a_character_does_not_spoil_the_file():
    assert read(b"a 1 2\nb\xe6\x9d 3 4\n") == {"a": [1, 2], "b\\xe6\\x9d": [3, 4]}


@pytest.mark.parametrize("odd", [" ", "", "\t", "\udcff\udcfe", "\udce9t\udce9", "\udc80x"])
@pytest.mark.parametrize("place", range(3))
def test_an_unused_word_that_is_a_space_or_not_utf8(odd, place):
    rows = [("a", [1, 0.5]), ("b", [-2, 0.25])]
    rows.insert(place, (odd, [0.1, 0.3]))
    text = "".join(f"{word} {x} {y}\n" for word, (x, y) in rows).encode(errors="surrogateescape")
    for content in (text, b"3 2\n" + text, binary(rows), binary(rows, b"")):
        assert read(content, ["a", "b"]) == {"a": [1, 0.5], "b": [-2, 0.25]}


def test_a_word_in_use_is_not_lost_to_another_encoding():
    content = "a 1 2\nb 1 2\nété 3 4\n".encode("cp1252")
    with pytest.raises(InputError, match=r"row 3: .* not UTF-8"):
        read(content, ["été"])
    assert read(content + "été 5 6\n".encode(), ["été"]) == {"été": [5, 6]}


@pytest.mark.parametrize(("filling", "message"), [(b"1 ", "row 2: longer than"), (b"\n", "blank lines")])
def test_a_swollen_file_is_refused(filling, message):
    with pytest.raises(InputError, match=message):
        read(gzip.compress(b"a 1 2\n") + gzip.compress(filling * 10**6) * 200, ["a"], "v.gz")


WHOLE = binary([("a", [1, 2]), ("b", [3, 4])])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("<html>Not found</html>", "starts with '<html>"),
        ("1 999999999\n", "1 to 65,536 numbers"),
        ("3 2\na 1 2\nb 3 4\n", "ends after 2 vectors, but its header says 3"),
        ("1 2\na 1 2\nb 3 4\n", "ends after 2 vectors, but its header says 1"),
        ("2 3\na 1 2\nb 3 4\n", "row 2: not a word and 3 numbers"),
        ("a 1 2\nb 3", "row 2: not a word and 2 numbers"),
        ("a 1 2\nb 0.3 0.4 0.5\n", "row 2: not a word and 2 numbers"),
        ("b 1 2\na 1 x\n", "row 2: not a word and 2 numbers"),
        ("b 1 2\na 1 1e99\n", "row 2: "),
        ("a 0.1234 0.5678\nb 0.1234 0.5", "row 2: .* middle of a number"),
        ("b 1 2\na nan 2\n", "row 2: the vector of 'a' holds NaN"),
        ("a 1 2\nзима 3 4\nлето 5 6\n".encode("cp1251"), "row 2: .* not UTF-8"),
        (
            binary([("a b", -np.sqrt(range(2, 11))), ("c", range(9))]),
            "row 1: not a word and 9 binary numbers",
        ),
        (WHOLE[:-3], "row 2: not a word and 2 binary numbers"),
        (WHOLE[:15], "ends after 1 vectors"),
        (binary([("b", [1, 2]), ("a", [np.inf, 4])]), "row 2: the vector of 'a' holds NaN or infinity"),
    ],
)
def test_damage_is_an_error_with_its_position(content, message):
    with pytest.raises(InputError, match=f"vectors.*{message}"):
        read(content, ["a"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("lee_fasttext.bin", r"fastText model.*\.vec"),
        ("lee_fasttext_new.bin", r"fastText model.*\.vec"),
        ("word2vec_3.3", "pickle.*save_word2vec_format"),
    ],
)
def test_models_are_refused_with_the_remedy(name, message):
    with pytest.raises(InputError, match=message):
        read_vectors(datapath(name), None)


def test_one_string_is_not_a_collection_of_words():
    with pytest.raises(InputError, match="single string"):
        read("a 1 2\n", "cat")
