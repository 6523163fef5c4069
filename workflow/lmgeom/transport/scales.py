"""Problems whose largest entries are so far above the rest that round-off would hide the answer.

A distance may be off by a millionth of itself or of a typical entry, or by 1e-9. Any other is solved
again with its huge costs lowered, or refused.
"""

import numpy as np

from lmgeom.errors import InputError
from lmgeom.transport.problem import Problem

# Of the largest cost, as the simplex's tolerance, and of the largest loss, which the solver subtracts.
_COST_ERROR, _LOSS_ERROR = 1e-13, 1e-15
_ABSOLUTE, _RELATIVE = 1e-9, 1e-6
_FAR = 1e4


def is_harmless(largest_cost: float, largest_loss: float) -> bool:
    return max(_COST_ERROR * largest_cost, _LOSS_ERROR * largest_loss) <= _ABSOLUTE


def mend(problem: Problem, distance: np.ndarray, converged: np.ndarray) -> None:
    """Check the solutions at each α of a problem with one head, and replace those that were lost."""
    cost, alphas, centre = problem.cost, problem.alphas, float(np.median(problem.a))
    losses = [problem.loss(side[0].astype(np.float64) - centre) for side in (problem.a, problem.b)]
    typical_loss, largest_loss = min(map(_typical, losses)), max(side.max() for side in losses)
    typical, largest_cost = min(typical_loss, _typical(np.abs(cost))), np.abs(cost).max()

    def hides(error: np.ndarray, entry: float) -> np.ndarray:
        return error > np.maximum(_ABSOLUTE, _RELATIVE * np.maximum(np.abs(distance), entry))

    if (lost := hides(_COST_ERROR * (1 - alphas) * largest_cost, typical)).any():
        # A cost that no mass pays may as well be lower, if it stays far above all else.
        rest = max(np.abs(cost[cost < largest_cost * _RELATIVE]).max(initial=0), largest_loss)
        ceiling = _FAR * (rest or typical)
        once, twice = (problem._replace(cost=np.minimum(cost, top)).solve() for top in (ceiling, 2 * ceiling))
        # Some mass does pay it if the distance falls by much, or moves with the ceiling.
        fell = distance - once[0][0] > _COST_ERROR * largest_cost + 4 * rest
        distance[lost], converged[lost] = once[0][0, lost], once[1][0, lost]
        moved = hides(np.abs(once[0] - twice[0])[0] + _COST_ERROR * (1 - alphas) * ceiling, typical)
        too_light_to_show = min(problem.p.min(), problem.q.min()) < _RELATIVE
        if too_light_to_show or (fell | moved)[lost].any():
            raise _too_wide("cost", largest_cost, typical)
    if hides(_LOSS_ERROR * alphas * largest_loss, typical_loss).any():
        raise _too_wide("the loss between structure_a and structure_b", largest_loss, typical_loss)


def _typical(sizes: np.ndarray) -> float:
    """The median of the rows' least positive entries, which holds even where most entries are huge."""
    least = np.where(sizes > 0, sizes, np.inf).min(axis=1)
    return float(np.median(least[least < np.inf])) if sizes.any() else np.inf


def _too_wide(name: str, largest: float, typical: float) -> InputError:
    return InputError(
        f"{name} reaches {largest:.3g} beside entries near {typical:.3g}, so float64 round-off would hide "
        "the distance. Bring the largest values nearer to the rest."
    )
