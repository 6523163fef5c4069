from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances_argmin

from lmgeom.clusters import nearest, screens
from lmgeom.clusters.blocks import for_each_block
from lmgeom.clusters.nearest import CentroidIndex, nearest_centroid
from lmgeom.errors import InputError

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
shapes = pytest.mark.parametrize("shape", [(9, 5, 3), (900, 13, 21), (500, 301, 5), (301, 333, 70)], ids=str)


@pytest.fixture(
    params=["cpu", "cpu, 8-bit first", "cpu, with a GPU's screens", pytest.param("cuda", marks=needs_cuda)]
)
def device(request, monkeypatch):
    """Small inputs take the routes of large ones, so that each can be checked against brute force."""
    ladders = {
        "cpu, 8-bit first": [torch.int8, torch.float32, torch.float64],
        "cpu, with a GPU's screens": [torch.int8, torch.float64],
    }
    if request.param in ladders:
        if not screens.has_fast_int8(torch.device("cpu")):
            pytest.skip("8-bit products may saturate on this processor")
        monkeypatch.setattr(nearest, "precisions", lambda *_: ladders[request.param])
    if "GPU" in request.param:
        monkeypatch.setattr(nearest, "run_off", lambda *arguments: arguments[3:5])
    return request.param.partition(",")[0]


def normal(shape, seed=0):
    n, k, d = shape
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)), rng.normal(size=(k, d))


def table_of(vectors, centroids, metric="euclidean"):
    return np.nan_to_num(cdist(vectors.astype(float), centroids.astype(float), metric), nan=1)


def check(vectors, centroids, device, metric="euclidean"):
    table = table_of(vectors, centroids, metric)
    best = table.argmin(axis=1)
    found = nearest_centroid(vectors, centroids, metric=metric, device=device)
    assert found.dtype == np.int64
    np.testing.assert_array_equal(found, best)
    exclude = np.where(np.arange(len(best)) % 3, best, len(centroids) - 1)
    table[np.arange(len(best)), exclude] = np.inf
    found, distance = CentroidIndex(centroids, metric, device).nearest(vectors, exclude)
    np.testing.assert_array_equal(found, table.argmin(axis=1))
    np.testing.assert_allclose(distance, table.min(axis=1), rtol=1e-13, atol=1e-14 * (metric == "cosine"))


def midpoints(x, c):
    """Vectors all but halfway between two centroids."""
    return (c[np.arange(len(x)) % len(c)] + c[0]) / 2 + 1e-10 * x, c


def with_zeros(x, c):
    x[::4], c[2], c[4] = 0, 0, 0
    return x, c


HARD = {
    "isotropic": lambda x, c: (x, c),
    "float32": lambda x, c: (x.astype("f4"), c.astype("f4")),
    "float16": lambda x, c: (x.astype("f2"), c),
    "big-endian, reversed": lambda x, c: (x.astype(">f4")[::-1], np.asfortranarray(c)[::-1]),
    "duplicates": lambda x, c: (x, c[np.arange(len(c)) % 3]),
    "near duplicates": lambda x, c: (x, c[np.arange(len(c)) % 2] + 1e-6 * c),
    "midpoints": midpoints,
    "zeros": with_zeros,
    "outlying dimension": lambda x, c: tuple(m * np.r_[30, np.ones(m.shape[1] - 1)] for m in (x, c)),
    "decaying spectrum": lambda x, c: tuple(m / np.arange(1, m.shape[1] + 1) for m in (x, c)),
    "outlying rows": lambda x, c: (np.r_[x, x[:2] * 1e5], np.r_[c, c[:1] * 1e7 + 1e7]),
    "short centroids": lambda x, c: (x, c * 1e-5),
}
HARD_FOR_EUCLID = {
    "integer ties": lambda x, c: (x.astype("i1"), c.astype("i8")),
    "unsigned": lambda x, c: ((x * 9 + 99).astype("u1"), (c * 9 + 99).astype("u8")),
    "offset": lambda x, c: (x + 1e12, c + 1e12),
    "float32 offset": lambda x, c: ((x + 1e5).astype("f4"), (c + 1e5).astype("f4")),
    "float32 huge": lambda x, c: ((x * 5e37).astype("f4"), (c * 5e37).astype("f4")),
    "float32 tiny": lambda x, c: ((x * 1e-42).astype("f4"), (c * 1e-42).astype("f4")),
    "too far to tell apart": lambda x, c: (x * 1e60, c),
    "one-hot": lambda x, c: (x > 2, np.eye(c.shape[1])[np.arange(len(c)) % c.shape[1]]),
}


@shapes
@pytest.mark.parametrize("case", HARD | HARD_FOR_EUCLID)
def test_euclidean_matches_brute_force(case, shape, device):
    check(*(HARD | HARD_FOR_EUCLID)[case](*normal(shape)), device)


@shapes
@pytest.mark.parametrize("case", HARD)
def test_cosine_matches_brute_force(case, shape, device):
    check(*HARD[case](*normal(shape)), device, "cosine")


@shapes
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("scale", [2.0**-900, 2.0**900])
def test_scales_whose_squares_leave_float64(scale, metric, shape, device):
    x, c = normal(shape)
    table = table_of(x, c, metric)
    found, distance = CentroidIndex(c * scale, metric, device).nearest(x * scale)
    np.testing.assert_array_equal(found, table.argmin(axis=1))
    np.testing.assert_allclose(distance / (1 if metric == "cosine" else scale), table.min(axis=1))


def test_parallel_centroids_tie_under_cosine(device):
    x, c = normal((300, 1, 70))
    multiples = np.arange(3, 400)[:, None] * (c * 50).round()
    assert not nearest_centroid(x, multiples, metric="cosine", device=device).any()


@pytest.mark.parametrize("n", [1, 50_000])
def test_excluding_the_only_centroid(n, device):
    found, distance = CentroidIndex(np.ones((1, 3)), device=device).nearest(np.ones((n, 3)), [0] * n)
    assert set(found) == {-1}
    assert set(distance) == {np.inf}


@pytest.mark.parametrize("precision", [torch.int8, torch.float64], ids=str)
def test_the_bound_holds_when_every_rounding_pulls_the_same_way(precision, device):
    rng = np.random.default_rng(0)
    signs = rng.choice([-1, 1], size=(64, 128))
    x = signs * (rng.integers(100, 102, signs.shape) + 0.499)
    x[:, 0] = 127
    screen = screens.Screen(torch.tensor(x, device=device), precision)
    table, unit, a, b = (part.cpu().numpy() for part in screen.products(torch.tensor(x, device=device)))
    exact = x.astype(np.longdouble) @ x.T
    assert (np.abs(table[:, 0] * unit.astype(float) - exact) <= a[:, None] + b).all()


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("dimensions", [2, 3000])
def test_gaps_around_the_round_off_of_float32(dimensions, metric, device):
    """Positive entries make every rounding error of a long sum count."""
    rng = np.random.default_rng(0)
    c = np.abs(rng.normal(size=(20, dimensions))) * rng.choice([-1, 1], (20, 1))
    c /= np.linalg.norm(c, axis=1, keepdims=True)
    first = rng.integers(20, size=600)
    second = (table_of(c, c) + 9 * np.eye(20)).argmin(axis=1)[first]
    lean = rng.choice([-1, 1], (600, 1)) * 10 ** rng.uniform(-9, -4, (600, 1))
    x = (0.5 + lean) * c[first] + (0.5 - lean) * c[second]
    found = nearest_centroid(x, c, metric=metric, device=device)
    np.testing.assert_array_equal(found, table_of(x, c).argmin(axis=1))


@pytest.mark.parametrize("seed", range(30))
def test_shapes_that_leave_partial_panels_and_tiles(seed):
    n, k, d = np.exp(np.random.default_rng(seed).uniform([0, 1, 1], [6.5, 7, 7])).astype(int)
    check(*normal((n, k, d), seed), "cpu", ["euclidean", "cosine"][seed % 2])


@pytest.mark.parametrize("threads", [1, 3, 20])
def test_a_large_job_on_any_number_of_threads(threads):
    x, c = (part.astype("f4") for part in normal((8200, 2050, 256)))
    usual = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        np.testing.assert_array_equal(nearest_centroid(x, c, device="cpu"), pairwise_distances_argmin(x, c))
        assert ThreadPoolExecutor().submit(torch.get_num_threads).result() == threads
    finally:
        torch.set_num_threads(usual)


@shapes
def test_global_precision_settings_change_nothing(shape, device):
    before = torch.get_float32_matmul_precision()
    with torch.autocast(device):
        check(*midpoints(*normal(shape)), device)
    torch.set_float32_matmul_precision("medium")
    try:
        check(*midpoints(*normal(shape)), device)
    finally:
        torch.set_float32_matmul_precision(before)


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_read_only_memory_map_of_several_blocks(dtype, device, tmp_path):
    x, c = normal((3000, 300, 768))
    np.save(tmp_path / "x.npy", x.astype(dtype))
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    expected = pairwise_distances_argmin(mapped.astype(float), c)
    np.testing.assert_array_equal(nearest_centroid(mapped, c, device=device), expected)


@shapes
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_inputs_are_left_alone(metric, shape):
    given = normal(shape)
    CentroidIndex(given[1], metric).nearest(given[0])
    for after, before in zip(given, normal(shape), strict=True):
        np.testing.assert_array_equal(after, before)


def test_lists_and_no_vectors():
    assert nearest_centroid([[0], [2], [3]], [[3], [1]]).tolist() == [1, 0, 0]
    assert nearest_centroid(np.empty((0, 2)), [[0, 0]]).shape == (0,)


@pytest.mark.parametrize("room", [30, 0])
def test_blocks_shrink_until_they_fit(room):
    seen = []

    def visit(rows, block):
        if len(block) > room:
            raise torch.OutOfMemoryError
        seen.extend(block[:, 0].tolist())

    arguments = visit, np.arange(100)[:, None], torch.device("cpu"), 1000
    if room:
        for_each_block(*arguments)
        assert sorted(seen) == list(range(100))
    else:
        with pytest.raises(torch.OutOfMemoryError):
            for_each_block(*arguments)


@needs_cuda
def test_cuda_recovers_from_running_out_of_memory():
    x, c = normal((60_000, 4096, 64))
    expected = pairwise_distances_argmin(x, c)
    torch.cuda.empty_cache()
    failures = torch.cuda.memory_stats().get("num_ooms", 0)
    torch.cuda.set_per_process_memory_fraction(2**29 / torch.cuda.get_device_properties(0).total_memory)
    try:
        np.testing.assert_array_equal(nearest_centroid(x, c, device="cuda"), expected)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > failures


@pytest.mark.parametrize(
    ("vectors", "centroids", "options", "message"),
    [
        ([[0, 0], [0, np.nan]], [[0, 0]], {}, r"vectors\[1\]"),
        ([[0, 0]], [[0, 0], [-np.inf, 0]], {}, r"centroids\[1\]"),
        ([[1e308]], [[0]], {}, r"vectors\[0\]"),
        ([[1, 1]], [[1, 0], [np.nan, 0]], {"metric": "cosine"}, r"centroids\[1\]"),
        (np.empty((0, 1)), [[np.nan]], {}, r"centroids\[0\]"),
        ([[0, 0]], np.empty((0, 2)), {}, "centroids is empty"),
        ([[0, 0]], [[0, 0, 0]], {}, "vectors has 2 dimensions but centroids has 3"),
        ([0, 0], [[0, 0]], {}, "vectors must have shape"),
        ([[0, 0], [0]], [[0, 0]], {}, "vectors must have rows of one length"),
        ([[0]], [["a"]], {}, "centroids must hold real numbers"),
        ([[0]], [[0]], {"metric": "l1"}, "metric"),
        ([[0]], [[0]], {"device": "gpu"}, "device"),
    ],
)
def test_bad_input_is_named(vectors, centroids, options, message):
    with pytest.raises(InputError, match=message):
        nearest_centroid(vectors, centroids, **options)


def test_nan_in_a_late_block_is_named_by_its_row(device):
    vectors = np.zeros((3000, 768), "f2")
    vectors[2900, 5] = np.nan
    with pytest.raises(InputError, match=r"vectors\[2900\]"):
        nearest_centroid(vectors, np.eye(2, 768), device=device)


@pytest.mark.parametrize("exclude", [[2], [-1], [0.5], [0, 1]])
def test_bad_exclude(exclude):
    with pytest.raises(InputError, match="exclude"):
        CentroidIndex([[0], [1]]).nearest([[0]], exclude)
