import numpy as np
import ot
import pytest
import torch
from scipy.spatial.distance import cdist

from lmgeom.arrays import bounds_of
from lmgeom.transport import anchored
from lmgeom.transport.bags import Plans, bag_plans
from lmgeom.transport.costs import lay_out_vectors

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.mark.parametrize("place", ["numpy", "cpu", pytest.param("cuda", marks=needs_cuda)])
@pytest.mark.parametrize("threshold", [0, 1.2, 99])
def test_many_pairs_match_pot_and_the_formula(place, threshold, monkeypatch):
    monkeypatch.setattr(anchored, "_CELLS_AT_ONCE", 2)
    rng = np.random.default_rng(0)
    sizes, pairs = [1, 9, 4, 17, 9], np.array([[1, 3], [0, 0], [0, 2], [1, 4], [3, 2]])
    vectors, weights = [rng.normal(size=(n, 3)) for n in sizes], [rng.dirichlet(np.ones(n)) for n in sizes]
    attention = [rng.dirichlet(np.ones(n), (5, n)).astype(np.float32) for n in sizes]
    table = lay_out_vectors(np.concatenate(vectors), False)[0]
    bags = table, np.arange(len(table)), np.concatenate(weights), bounds_of(sizes)
    plans = Plans(*bag_plans(*bags, np.empty((0, 0)), pairs, False))
    given = attention if place == "numpy" else [torch.tensor(heads, device=place) for heads in attention]
    found = anchored.disagreement(given, pairs, plans, threshold)

    for number, (a, b) in enumerate(pairs):
        cost = cdist(vectors[a], vectors[b])
        plan = ot.emd(weights[a], weights[b], cost)
        assert plans.totals()[number] == pytest.approx(np.sum(plan * cost))
        plan *= cost < threshold
        gaps = (attention[a][:, :, None, :, None] ** 0.5 - attention[b][:, None, :, None, :] ** 0.5) ** 2
        spread = plan.sum() ** 2 / np.sum(plan**2) if plan.any() else 0
        np.testing.assert_allclose(
            found[number], spread * np.einsum("hijkl,ij,kl", gaps, plan, plan), rtol=1e-5
        )


@pytest.mark.parametrize("room", [2, 0])
def test_heads_go_in_smaller_groups_when_a_gpu_is_full(room, monkeypatch):
    attention = list(torch.rand(2, 7, 3, 3, generator=torch.manual_seed(0)))
    plans = Plans(np.arange(3), np.array([2, 0, 1]), np.full(3, 1 / 3), np.zeros(3), np.array([0, 3]))
    arguments, concatenate = (attention, np.array([[0, 1]]), plans, 1), torch.concatenate
    expected = anchored.disagreement(*arguments)

    def cramped(parts, axis):
        if len(parts[0]) > room:
            raise torch.OutOfMemoryError
        return concatenate(parts, axis)

    monkeypatch.setattr(torch, "concatenate", cramped)
    if room:
        np.testing.assert_allclose(anchored.disagreement(*arguments), expected, rtol=1e-6)
    else:
        with pytest.raises(torch.OutOfMemoryError):
            anchored.disagreement(*arguments)
