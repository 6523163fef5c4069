from concurrent.futures import ThreadPoolExecutor
from functools import partialmethod
from itertools import product

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances_argmin

from lmgeom.clusters import nearest, products
from lmgeom.clusters.blocks import for_each_block
from lmgeom.clusters.nearest import CentroidIndex, nearest_centroid
from lmgeom.clusters.screens import STAGE, LastScreen, PrincipalScreen, Screen
from lmgeom.errors import InputError

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
metrics = pytest.mark.parametrize("metric", ["euclidean", "cosine"])
LADDERS = {
    "no screen": [],
    "float32": [Screen, LastScreen],
    "principal axes": [PrincipalScreen, Screen, LastScreen],
    "as on a GPU": [Screen, LastScreen],
}
SHAPES = [(9, 5, 3), (150, 301, 5), (70, 141, 200)]


@pytest.fixture(params=LADDERS)
def route(request, monkeypatch):
    """Small inputs take the routes of large ones, so that each can be checked against brute force."""

    def screens_for(n, so_far, k, d, device):
        return [kind for kind in LADDERS[request.param] if kind is not PrincipalScreen or d >= 2 * STAGE]

    monkeypatch.setattr(nearest, "screens_for", screens_for)
    if "GPU" in request.param:  # nothing compiled
        monkeypatch.setattr(CentroidIndex, "_sift", partialmethod(CentroidIndex._sift_in_torch, last=False))
        monkeypatch.setattr(nearest, "run_off", lambda *given: given[2:4])


def normal(shape, seed=0):
    n, k, d = shape
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)), rng.normal(size=(k, d))


def table_of(vectors, centroids, metric="euclidean"):
    return np.nan_to_num(cdist(vectors.astype(float), centroids.astype(float), metric), nan=1)


def check(vectors, centroids, metric="euclidean", device="cpu", case=""):
    table = table_of(vectors, centroids, metric)
    best = table.argmin(axis=1)
    found = nearest_centroid(vectors, centroids, metric=metric, device=device)
    assert found.dtype == np.int64
    np.testing.assert_array_equal(found, best, case)
    exclude = np.where(np.arange(len(best)) % 3, best, len(centroids) - 1)
    table[np.arange(len(best)), exclude] = np.inf
    found, distance = CentroidIndex(centroids, metric, device).nearest(vectors, exclude)
    np.testing.assert_array_equal(found, table.argmin(axis=1), case)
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


def check_hard_cases(metric, device):
    for shape in SHAPES:
        for case, make in (HARD if metric == "cosine" else HARD | HARD_FOR_EUCLID).items():
            check(*make(*normal(shape)), metric, device, f"{case}, {shape}")


@metrics
def test_hard_cases_match_brute_force(metric, route):
    check_hard_cases(metric, "cpu")


@needs_cuda
@metrics
def test_hard_cases_on_cuda(metric):
    check_hard_cases(metric, "cuda")


def test_scales_whose_squares_leave_float64(route):
    x, c = normal(SHAPES[-1])
    for metric, scale in product(["euclidean", "cosine"], [2.0**-900, 2.0**900]):
        table = table_of(x, c, metric)
        found, distance = CentroidIndex(c * scale, metric, "cpu").nearest(x * scale)
        np.testing.assert_array_equal(found, table.argmin(axis=1))
        np.testing.assert_allclose(distance / (1 if metric == "cosine" else scale), table.min(axis=1))


def test_parallel_centroids_tie_under_cosine(route):
    x, c = normal((30, 1, 130))
    multiples = np.arange(3, 200)[:, None] * (c * 50).round()
    assert not nearest_centroid(x, multiples, metric="cosine", device="cpu").any()


def test_excluding_the_only_centroid(route):
    found, distance = CentroidIndex(np.ones((1, 130)), device="cpu").nearest(np.ones((3, 130)), [0] * 3)
    assert set(found) == {-1}
    assert set(distance) == {np.inf}


@pytest.mark.parametrize("onednn", [True, False])
def test_the_floor_holds_where_cauchy_schwarz_is_tight(onednn, monkeypatch):
    """A vector that is a centroid has the same tail, and one near the largest bytes strains their sums."""
    if not onednn:
        monkeypatch.setattr(products, "has_onednn", lambda: False)
    c = torch.tensor(normal((1, 400, 300))[1] / np.arange(1, 301) ** 0.5)
    screen = PrincipalScreen(c, unit=False)
    signs = screen.centroids.whole.flatten(1).sign().float()
    x = torch.cat([c, 3 * c, screen.centre + 0.05 * signs @ screen.axes])
    exact = torch.tensor(cdist(x, c, "sqeuclidean") / 2)
    for stages in range(1, screen.most_stages + 1):
        (table, a), b = screen.products(x, stages), screen.centroids
        sums = a.whole[:, :stages].flatten(1).double() @ b.whole[:, :stages].flatten(1).double().T
        assert torch.equal(table[:, :400].double(), sums)
        floors = a.half_square[:, None] + b.half_square - a.step.outer(b.step) * sums
        assert (floors - a.slack[stages - 1].outer(b.slack[stages - 1]) <= exact).all()


@metrics
def test_gaps_around_the_round_off_of_float32(metric, route):
    """Positive entries make every rounding error of a long sum count."""
    rng = np.random.default_rng(0)
    for dimensions in (2, 700):
        c = np.abs(rng.normal(size=(20, dimensions))) * rng.choice([-1, 1], (20, 1))
        c /= np.linalg.norm(c, axis=1, keepdims=True)
        first = rng.integers(20, size=300)
        second = (table_of(c, c) + 9 * np.eye(20)).argmin(axis=1)[first]
        lean = rng.choice([-1, 1], (300, 1)) * 10 ** rng.uniform(-9, -4, (300, 1))
        x = (0.5 + lean) * c[first] + (0.5 - lean) * c[second]
        found = nearest_centroid(x, c, metric=metric, device="cpu")
        np.testing.assert_array_equal(found, table_of(x, c).argmin(axis=1))


def test_ragged_shapes(route):
    for seed in range(12):
        shape = np.exp(np.random.default_rng(seed).uniform([0, 1, 1], [5, 6.5, 6])).astype(int)
        check(*normal(shape, seed), ["euclidean", "cosine"][seed % 2], case=str(shape))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_map_is_screened_on_principal_axes(threads, tmp_path, monkeypatch):
    x, c = ((part / np.arange(1, 257) ** 0.5).astype("f4") for part in normal((4500, 2050, 256)))
    np.save(tmp_path / "x.npy", x)
    measured, run_off = [], nearest.run_off
    monkeypatch.setattr(nearest, "run_off", lambda *given: measured.append(len(given[3])) or run_off(*given))
    usual = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        index = CentroidIndex(c, device="cpu")
        found = index.nearest(np.load(tmp_path / "x.npy", mmap_mode="r"))[0]
        assert ThreadPoolExecutor().submit(torch.get_num_threads).result() == threads
    finally:
        torch.set_num_threads(usual)
    np.testing.assert_array_equal(found, pairwise_distances_argmin(x, c))
    assert list(index._screens) == [PrincipalScreen]
    assert sum(measured) < 20 * len(x)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_global_precision_settings_change_nothing(device):
    given, before = midpoints(*normal((300, 300, 70))), torch.get_float32_matmul_precision()
    with torch.autocast(device):
        check(*given, device=device)
    torch.set_float32_matmul_precision("medium")
    try:
        check(*given, device=device)
    finally:
        torch.set_float32_matmul_precision(before)


@metrics
def test_inputs_are_left_alone(metric, route):
    given = normal(SHAPES[-1])
    CentroidIndex(given[1], metric, "cpu").nearest(given[0])
    for after, before in zip(given, normal(SHAPES[-1]), strict=True):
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


def test_nan_in_a_late_block_is_named_by_its_row():
    vectors = np.zeros((3000, 768), "f2")
    vectors[2900, 5] = np.nan
    with pytest.raises(InputError, match=r"vectors\[2900\]"):
        nearest_centroid(vectors, np.eye(2, 768))


@pytest.mark.parametrize("exclude", [[2], [-1], [0.5], [0, 1]])
def test_bad_exclude(exclude):
    with pytest.raises(InputError, match="exclude"):
        CentroidIndex([[0], [1]]).nearest([[0]], exclude)
