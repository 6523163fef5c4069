"""Sharing one pair's distance out among its links and unlinked tokens."""

import numpy as np
import torch

from lmgeom.paraphrase.general.evidence import Evidence, Links, gather
from lmgeom.paraphrase.general.kernels import attention_gaps
from lmgeom.paraphrase.general.learnt import Learnt
from lmgeom.paraphrase.general.network import Stack, conflict, joined
from lmgeom.paraphrase.general.summary import LAST, UNIT, Summary

_STEPS = 16


def explain(learnt: Learnt, first: Summary, second: Summary) -> dict[str, np.ndarray]:
    """The columns of `Alignment.links`.

    What the networks add goes to the tokens that raise their belief. The rest goes to tokens by their
    salience, and by how unlike they are to any in the other text.
    """
    links = Links.between(first, second)
    evidence, unexplained = gather(first, second, links), np.concatenate(links.unexplained())
    (n, m), count = links.cosines.shape[1:], len(links.a)
    alone = np.setdiff1d(np.arange(n + m), [links.a, n + links.b])  # the second text's follow the first's
    row_of = np.empty(n + m, np.intp)
    row_of[links.a] = row_of[n + links.b] = np.arange(count)
    row_of[alone] = count + np.arange(len(alone))

    best = np.concatenate([links.cosines[LAST].max(axis=1), links.cosines[LAST].max(axis=0)])
    unlike = (np.maximum(1 - best, 0) + unexplained) * np.concatenate([first.salience, second.salience])
    by_link, by_token = _blame(learnt, evidence)
    blame = np.bincount(row_of[unexplained > 0], by_token, count + len(alone)).astype(float)
    blame[:count] += by_link
    plain = joined(Stack.of([evidence]), torch.zeros(1)).item()
    added = max(0, learnt.distances([evidence]).item() - plain)

    gaps = attention_gaps(first.roots, second.roots, links.a, links.b, links.strength)[:, 0] / UNIT
    mass = np.bincount(row_of) / (n + m)
    return {
        "a": np.concatenate([links.a, np.where(alone < n, alone, -1)]),
        "b": np.concatenate([links.b, np.where(alone < n, -1, alone - n)]),
        "mass": mass,
        "cost": np.concatenate([links.gaps[:, 0] ** 2, np.ones(len(alone))]),
        "matched": np.bincount(row_of, unexplained) < 1,
        "structure": mass * np.pad((gaps**2).sum(axis=1) / max(first.heads, 1), (0, len(alone))),
        "share": plain * _proportions(np.bincount(row_of, unlike)) + added * _proportions(blame),
    }


def _blame(learnt: Learnt, evidence: Evidence) -> list[np.ndarray]:
    """Integrated gradients of the belief, as the weight of each link and token grows from 0."""
    stack = Stack.of([evidence] * _STEPS).standardised(learnt.scales)
    fades = [((pairs + 0.5) / _STEPS).requires_grad_() for pairs in (stack.link_pairs, stack.token_pairs)]
    faded = stack._replace(strength=stack.strength * fades[0], unexplained=stack.unexplained * fades[1])
    gradients = torch.autograd.grad(conflict(learnt.networks, faded).sum(), fades)
    return [x.reshape(_STEPS, len(x) // _STEPS).sum(0).relu().numpy() for x in gradients]


def _proportions(values: np.ndarray) -> np.ndarray:
    return values / (values.sum() or 1)
