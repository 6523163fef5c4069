"""A regularised linear model over features of pairs."""

from dataclasses import dataclass

import numpy as np

from lmgeom.paraphrase.evaluation.ranking import Gold

_PENALTIES = (1000.0, 300.0, 100.0, 30.0, 10.0, 3.0, 1.0)  # on standardised features; ties go to the first


@dataclass(frozen=True)
class Linear:
    """`intercept + weights · features` is the log-odds of a paraphrase, or a standardised graded score."""

    weights: list[float]
    intercept: float
    binary: bool
    penalty: float


def fit_linear(x: np.ndarray, gold: Gold, held_out: list[np.ndarray]) -> tuple[Linear, float]:
    """Fit with the penalty of least held-out loss; also return the held-out metric."""
    y = gold.values if gold.binary else (gold.values - gold.values.mean()) / gold.values.std()
    usable = [fold for fold in held_out if np.ptp(y[~fold])]
    best = (np.inf, _PENALTIES[2], np.nan)
    for penalty in _PENALTIES if usable else ():
        loss, metrics = 0.0, []
        for fold in usable:
            linear = _fit(x[~fold], y[~fold], gold.binary, penalty)
            scores = x[fold] @ linear.weights + linear.intercept
            # Log loss, not AUC, so that the probabilities come out calibrated.
            loss += np.sum(
                np.logaddexp(0, scores) - y[fold] * scores if gold.binary else (scores - y[fold]) ** 2
            )
            metrics += [gold[fold].judge(-scores).item()] if np.ptp(y[fold]) else []
        if loss < best[0]:
            best = (loss, penalty, float(np.mean(metrics)) if metrics else np.nan)
    return _fit(x, y, gold.binary, best[1]), best[2]


def _fit(x: np.ndarray, y: np.ndarray, binary: bool, penalty: float) -> Linear:
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(x)
    model = LogisticRegression(C=1 / penalty, solver="newton-cholesky") if binary else Ridge(alpha=penalty)
    model.fit(scaler.transform(x), y)
    weights = np.ravel(model.coef_) / scaler.scale_
    return Linear(
        weights.tolist(), float(np.ravel(model.intercept_)[0] - weights @ scaler.mean_), binary, penalty
    )
