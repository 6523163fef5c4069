"""The whole fit: a basis, the evidence of each pair, a network for each fold, and a calibration."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from lmgeom.errors import InputError
from lmgeom.paraphrase.batch import Batch
from lmgeom.paraphrase.fitting.dev import FOLDS, Dev, require_variety
from lmgeom.paraphrase.fitting.unrelated import Floor
from lmgeom.paraphrase.general.batches import evidence_of, states_of
from lmgeom.paraphrase.general.calibration import calibrate
from lmgeom.paraphrase.general.evidence import Evidence
from lmgeom.paraphrase.general.learnt import Learnt, decoded
from lmgeom.paraphrase.general.summary import Basis
from lmgeom.paraphrase.general.training import Examples, input_scales, train
from lmgeom.paraphrase.recipe import Recipe
from lmgeom.paraphrase.terms import compute
from lmgeom.progress import bar
from lmgeom.readers.pair_groups import linked_groups

MOST_TOKENS = 2**21  # in the pairs that are fitted on; their evidence takes about 1 GB
_BASIS_TOKENS = 2**15
_RANDOM_PAIRS, _FAR = 200, 0.7


def fit_general(draft: Recipe, dev_sets: Sequence[Dev]) -> Recipe:
    first, rng = dev_sets[0], np.random.default_rng(dev_sets[0].seed)
    # Evidence comes from the basis as the file will hold it, rounded.
    basis = Learnt(_basis(draft, dev_sets, rng), {}, {}).encoded()
    draft = replace(draft, learnt=draft.learnt | {"arrays": basis})
    samples = _samples(dev_sets, MOST_TOKENS, rng)
    data_sets, kept = zip(*map(partial(_examples, draft), dev_sets, samples), strict=True)
    folds = [
        _folds(linked_groups(dev.sentences.table)[rows], rng)
        for dev, rows in zip(dev_sets, kept, strict=True)
    ]
    learnt, held_out = fit_networks(decoded(draft.learnt["arrays"]).basis, data_sets, folds, rng)

    labelled = [(d, own.gold) for d, own in zip(held_out, data_sets, strict=True) if own.binary]
    ends = calibrate(*map(np.concatenate, zip(*labelled, strict=True))) if labelled else None
    figures = {
        dev.name: dev.all_gold[rows].judge(distances).item() if (fold >= 0).all() else None
        for dev, rows, distances, fold in zip(dev_sets, kept, held_out, folds, strict=True)
    }
    pairs, gold = sum(map(len, kept)), first.all_gold[kept[0]]
    distances = _distances(learnt, data_sets[0].evidence)
    record = {
        "pairs": pairs,
        "unscored": sum(map(len, samples)) - pairs,
        "capped": 0,
        "metric": gold.metric,
        "value": gold.judge(distances).item(),
        "cross_validated": figures[first.name],
        "sets": figures,
    }
    if figures[first.name] is None:
        record["not_held_out"] = "shared sentences link most of them into a few groups"
    origin = f"fitted on {pairs:,} pairs of {', '.join(figures)}"
    stored = draft.learnt | {"arrays": learnt.encoded(), "log_odds": ends}
    recipe = replace(draft, learnt=stored, dev=record, origin=origin)
    if _keeps_unrelated_apart(recipe, first, rng):
        return recipe
    # A model too weak for that gets the other methods' floor, which needs no model.
    return replace(
        recipe, floor=Floor.fit(first.sentences, kept[0], gold, distances, first.seed, no_from=0.5)
    )


def fit_networks(
    basis: Basis, data_sets: Sequence[Examples], folds: Sequence[np.ndarray], rng: np.random.Generator
) -> tuple[Learnt, list[np.ndarray]]:
    """Each network leaves one fold out, and so gives held-out distances at no further cost."""
    scales, networks = input_scales(data_sets, rng), []
    held_out = [np.empty(len(fold)) for fold in folds]
    for number in bar("fitting", "network", iterable=range(FOLDS)):
        seen = [own.take(np.flatnonzero(fold != number)) for own, fold in zip(data_sets, folds, strict=True)]
        networks.append({name: values[None] for name, values in train(seen, scales, rng).items()})
        for distances, own, fold in zip(held_out, data_sets, folds, strict=True):
            rows = np.flatnonzero(fold % FOLDS == number)
            distances[rows] = _distances(Learnt(basis, scales, networks[-1]), own.take(rows).evidence)
    together = {name: torch.cat([network[name] for network in networks]) for name in networks[0]}
    return decoded(Learnt(basis, scales, together).encoded()), held_out


def _folds(groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The fold of each pair, whole groups together; -1 for a fold too large to be left out."""
    folds = rng.permutation(groups.max() + 1)[groups] % FOLDS
    return np.where(np.bincount(folds)[folds] > len(folds) / 2, -1, folds)


def _distances(learnt: Learnt, evidence: list[Evidence]) -> np.ndarray:
    parts = (learnt.distances(evidence[start : start + 64]) for start in range(0, len(evidence), 64))
    return np.concatenate([[], *parts])


def _samples(dev_sets: Sequence[Dev], tokens: float, rng: np.random.Generator) -> list[np.ndarray]:
    """Rows of each data set, with about so many tokens in all. Only the largest sets are cut."""
    lengths = []
    for dev in dev_sets:
        assert dev.sentences.tokens is not None
        lengths.append(dev.sentences.tokens.lengths[dev.sentences.pairs].sum(axis=1))
    totals = np.sort([own.sum() for own in lengths])
    allowance = np.max((tokens - (np.cumsum(totals) - totals)) / np.arange(len(totals), 0, -1))
    orders = [rng.permutation(len(own)) for own in lengths]
    return [
        np.sort(order[np.cumsum(own[order]) - own[order] < allowance])
        for own, order in zip(lengths, orders, strict=True)
    ]


def _basis(draft: Recipe, dev_sets: Sequence[Dev], rng: np.random.Generator) -> Basis:
    def vectors(batch: Batch) -> dict:
        firsts = batch.pairs[:, 0].tolist()
        states = np.fromiter((states_of(batch, text) for text in firsts), object)
        return {"states": states, "vector": batch.sentence_vectors()[firsts]}

    states, sentence_vectors = [], []
    for dev, rows in zip(dev_sets, _samples(dev_sets, _BASIS_TOKENS, rng), strict=True):
        texts = np.unique(dev.sentences.pairs[rows])
        found = compute(replace(draft, heads=()), dev.sentences, np.column_stack([texts, texts]), vectors)
        for row in np.flatnonzero(found["reason"] == ""):
            states.append(found["states"][row])
            sentence_vectors.append(found["vector"][row])
    if len(states) < 2:
        raise InputError("the model can read fewer than two of these texts, too few to fit on")
    return Basis.fit(states, np.array(sentence_vectors))


def _examples(draft: Recipe, dev: Dev, rows: np.ndarray) -> tuple[Examples, np.ndarray]:
    """Those of the rows that have a distance."""
    found = compute(draft, dev.sentences, dev.sentences.pairs[rows], _halved_evidence)
    scored = found["reason"] == ""
    gold = dev.all_gold[rows[scored]]
    require_variety(dev.name, gold.values, found["reason"])
    return Examples(found["evidence"][scored].tolist(), gold.values, gold.binary), rows[scored]


def _keeps_unrelated_apart(recipe: Recipe, dev: Dev, rng: np.random.Generator) -> bool:
    """Whether nineteen in twenty random pairs of texts, from pairs that share nothing, come out far."""
    pairs, groups = dev.sentences.pairs, linked_groups(dev.sentences.table)
    first, second = rng.integers(len(pairs), size=(2, _RANDOM_PAIRS))
    drawn = np.column_stack([pairs[first, 0], pairs[second, 1]])[groups[first] != groups[second]]
    if not len(drawn):
        return False
    return float(np.mean(recipe.distances(replace(dev.sentences, pairs=drawn)) < _FAR)) <= 0.05


def _halved_evidence(batch: Batch) -> dict:
    halved = (
        x._replace(links=x.links.astype(np.half), tokens=x.tokens.astype(np.half)) for x in evidence_of(batch)
    )
    return {"evidence": np.fromiter(halved, object)}
