import signal
import threading
import time
from functools import partial

import numpy as np
import ot
import pytest

from lmgeom import InputError, fused_gw
from lmgeom.threads import map_in_threads
from lmgeom.transport.reference import reference_fused_gw

ALPHAS = [0.3, 0.9, 0.99, 1.0]
both_losses = pytest.mark.parametrize("loss", ["absolute", "squared"])


def problem(seed, n=None, m=None, heads=2):
    random = np.random.default_rng(seed)
    n, m = n or random.integers(2, 15), m or random.integers(2, 15)
    a, b = (random.dirichlet(np.full(size, 0.5), (heads, size)) for size in (n, m))
    p, q = (random.dirichlet(np.full(size, 3.0)) if seed % 2 else ot.unif(size) for size in (n, m))
    return random.random((n, m)), a, b, p, q


def dense_frank_wolfe(cost, a, b, p, q, alpha):
    losses = np.abs(a[:, None, :, None] - b[None, :, None, :])

    def objective(plan):
        return (1 - alpha) * np.sum(cost * plan) + alpha * np.einsum("ijkl,ij,kl", losses, plan, plan)

    plan = np.outer(p, q)
    for _ in range(10_000):
        gradient = np.einsum("ijkl,kl", losses, plan) + np.einsum("klij,kl->ij", losses, plan)
        gradient = (1 - alpha) * cost + alpha * gradient
        move = ot.emd(p, q, gradient) - plan
        curvature, slope = alpha * np.einsum("ijkl,ij,kl", losses, move, move), np.sum(gradient * move)
        length = np.clip(-slope / (2 * curvature), 0, 1) if curvature > 0 else float(curvature + slope < 0)
        before, plan = objective(plan), plan + length * move
        if before - objective(plan) < 1e-9:
            break
    return objective(plan)


@both_losses
def test_agrees_with_an_independent_solver_on_asymmetric_problems(loss):
    agree = []
    for seed in range(16):
        cost, a, b, p, q = problem(seed)
        found = fused_gw(cost, a, b, alphas=ALPHAS, loss=loss, weights_a=p, weights_b=q)
        for (head, place), value in np.ndenumerate(found.distance):
            if loss == "squared":
                expected = ot.gromov.fused_gromov_wasserstein2(
                    cost, a[head], b[head], p, q, alpha=ALPHAS[place]
                )
            else:
                expected = dense_frank_wolfe(cost, a[head], b[head], p, q, ALPHAS[place])
            agree.append(abs(value - expected) < 1e-7)
    assert all(agree)


@both_losses
@pytest.mark.parametrize(("n", "m"), [(40, 37), (9, 70), (66, 8)])
def test_trees_of_more_than_64_nodes(loss, n, m):
    cost, a, b, p, q = problem(1, n, m, heads=1)
    found = fused_gw(cost, a, b, alphas=[0.9], loss=loss, weights_a=p, weights_b=q)
    assert found.distance.item() == pytest.approx(
        reference_fused_gw(cost, a[0], b[0], p, q, 0.9, loss), abs=1e-8
    )


@both_losses
def test_alpha_zero_is_the_wasserstein_distance(loss):
    cost, a, b, p, q = problem(3)
    found = fused_gw(cost, a, b, alphas=0, loss=loss, weights_a=p, weights_b=q)
    np.testing.assert_allclose(found.distance, ot.emd2(p, q, cost), atol=1e-12)


@both_losses
@pytest.mark.parametrize("dtype", [np.int32, np.uint8, np.float32])
def test_integer_and_float32_input_gives_the_float64_result(loss, dtype):
    arrays = [(100 * values).astype(dtype) for values in problem(4)[:3]]
    expected = fused_gw(*(values.astype(float) for values in arrays), alphas=ALPHAS, loss=loss)
    np.testing.assert_array_equal(fused_gw(*arrays, alphas=ALPHAS, loss=loss).distance, expected.distance)


@both_losses
def test_zero_and_rough_weights(loss):
    cost, a, b, p, q = problem(5, 6, 7)
    rough = np.append(0, p[1:] * 1.003)
    found = fused_gw(cost, a, b, alphas=ALPHAS, loss=loss, weights_a=rough, weights_b=7 * q)
    kept = p[1:] / p[1:].sum()
    expected = [reference_fused_gw(cost[1:], a[0, 1:, 1:], b[0], kept, q, alpha, loss) for alpha in ALPHAS]
    np.testing.assert_allclose(found.distance[0], expected, atol=1e-8)


@both_losses
def test_a_common_offset_changes_nothing(loss):
    cost, a, b, *_ = problem(6)
    expected = fused_gw(cost, a, b, alphas=ALPHAS, loss=loss).distance
    np.testing.assert_allclose(
        fused_gw(cost, 1e6 - a, 1e6 - b, alphas=ALPHAS, loss=loss).distance, expected, atol=1e-8
    )


def test_one_token():
    found = fused_gw([[1, 3]], [[1]], [[0, 1], [1, 0]], alphas=[0.5], loss="absolute")
    assert found.distance.item() == pytest.approx(0.5 * 2 + 0.5 * 0.5)


@both_losses
def test_an_object_is_at_exactly_zero_from_itself(loss):
    for seed in range(20):
        cost, a, *_ = problem(seed, 9, 9)
        np.fill_diagonal(cost, 0)
        assert not fused_gw(cost, a, a, alphas=ALPHAS, loss=loss).distance.any()


def test_the_step_cap_is_flagged():
    cost, a, b, *_ = problem(8, 12, 13)
    assert not fused_gw(cost, a, b, alphas=ALPHAS, loss="squared", max_steps=1).converged.any()
    assert fused_gw(cost, a, b, alphas=ALPHAS, loss="squared").converged.all()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("cost", [[np.nan, 0], [0, 0]]),
        ("cost", np.zeros((0, 2))),
        ("cost", np.zeros((1, 5000))),
        ("cost", [[1, 2], [3]]),
        ("structure_a", np.full((1, 2, 2), np.inf)),
        ("structure_a", np.zeros((1, 3, 3))),
        ("structure_b", np.zeros((2, 2, 2))),
        ("alphas", [1.5]),
        ("alphas", [np.nan]),
        ("loss", "kl"),
        ("weights_a", [-1, 2]),
        ("weights_a", [0, 0]),
        ("weights_b", [1, 1, 1]),
    ],
)
def test_bad_arguments_are_named(name, value):
    good = {
        "cost": np.eye(2),
        "structure_a": np.eye(2),
        "structure_b": np.eye(2),
        "alphas": [0.5],
        "loss": "squared",
    }
    with pytest.raises(InputError, match=name):
        fused_gw(**good | {name: value})


@both_losses
@pytest.mark.parametrize("factor", [1e-40, 1e-5, 1e40])
def test_the_distance_scales_with_its_input(loss, factor):
    power = 2 if loss == "squared" else 1
    for seed in range(8):
        cost, a, b, p, q = problem(seed, heads=1)
        options = {"alphas": 0.9, "loss": loss, "weights_a": p, "weights_b": q}
        found = fused_gw(cost * factor**power, a * factor, b * factor, **options).distance.item()
        expected = reference_fused_gw(cost, a[0], b[0], p, q, 0.9, loss)
        assert found / factor**power == pytest.approx(expected, rel=1e-5)


def test_each_head_has_a_scale_of_its_own():
    _, a, b, *_ = problem(0, 12, 12, heads=1)
    a, b = (np.concatenate([side, side * 1e-5]) for side in (a, b))
    [usual], [small] = fused_gw(np.zeros((12, 12)), a, b, alphas=1, loss="squared").distance
    assert small == pytest.approx(usual * 1e-10, rel=1e-6, abs=0)


@pytest.mark.parametrize("huge", [1e9, 1e18, 1e90])
def test_huge_costs_forbid_a_match_and_hide_nothing(huge):
    zeros = np.zeros((2, 2))
    assert fused_gw([[1, huge], [huge, 2]], zeros, zeros, alphas=[0], loss="squared").distance.item() == 1.5
    cost, a, b, *_ = problem(2, 12, 12)
    apart = np.kron(1 - np.eye(2), np.ones((6, 6)))
    found = fused_gw(cost + huge * apart, a, b, alphas=[0.1, 0.9], loss="squared").distance[0]
    expected = [
        ot.gromov.fused_gromov_wasserstein2(cost + 1e3 * apart, a[0], b[0], alpha=x) for x in (0.1, 0.9)
    ]
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_a_huge_cost_that_must_be_paid_is_paid():
    found = fused_gw([[1, 1e18], [2, 3e18]], np.eye(2), np.eye(2), alphas=0, loss="squared")
    assert found.distance.item() == pytest.approx(5e17)


@both_losses
@pytest.mark.parametrize("offset", [1e8, -1e8])
def test_an_offset_in_the_costs_is_only_added(loss, offset):
    cost, a, b, *_ = problem(6, 14, 13)
    found = fused_gw(cost + offset, a, b, alphas=ALPHAS, loss=loss).distance - (1 - np.array(ALPHAS)) * offset
    np.testing.assert_allclose(found, fused_gw(cost, a, b, alphas=ALPHAS, loss=loss).distance, atol=1e-7)


def test_scales_too_mixed_for_float64_are_refused_but_large_ones_are_not():
    cost, a, b, *_ = problem(7, 6, 6, heads=1)
    order = np.roll(np.arange(6), 1)
    copy = 1e14 * (1 - np.eye(6)[:, order]), 1e6 * a, 1e6 * a[:, order][..., order]
    assert fused_gw(*copy, alphas=0.5, loss="squared").distance.item() < 1e-3
    a[0, 1, 2] = b[0, 1, 2] = 1e12
    with pytest.raises(InputError, match=r"structure_a and structure_b reaches 1e\+24"):
        fused_gw(1 - np.eye(6), a, b, alphas=0.5, loss="squared")
    with pytest.raises(InputError, match=r"cost reaches 1e\+18"):  # a trace of mass must pay it
        fused_gw(
            1 + 1e18 * (1 - np.eye(6)), b * 0, b * 0, alphas=0, loss="squared", weights_a=1 + 1e-10 * cost[0]
        )


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_long_solve(workers):
    cost, a, b = np.random.default_rng(0).random((3, 200, 200))
    solve = partial(fused_gw, alphas=np.linspace(0.9, 1, 2000), loss="absolute")
    solve([[0]], [[0]], [[1]])  # compiled before the clock starts
    threading.Timer(0.05, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    started = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        list(map_in_threads(lambda _: solve(cost, a, b), range(4), workers))
    assert time.process_time() - started < 2
