"""Rivals for whole selections, the lasso's path and logistic regression on large tables."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import LassoCV, LogisticRegression, LogisticRegressionCV, enet_path
from sklearn.model_selection import KFold
from sklearn.preprocessing import scale

from timing import seconds

FOLDS = KFold(5, shuffle=True, random_state=0)
# As many features as genesift tries at most; it spares the rival the slow end of its path.
MOST_FEATURES = 30


def load(path: str) -> tuple[NDArray, Any]:
    """The columns and the outcome that `src/bench/regressions.rs` wrote."""
    outcome = json.loads(Path(path).with_suffix(".json").read_text())
    y = np.rec.fromarrays(outcome[::-1], dtype="?,f8") if len(outcome) == 2 else np.array(outcome[0])
    return np.fromfile(path, np.float32).reshape(-1, len(y)).T.astype(float), y


def nested_coxnet(path: str) -> float:
    """Coxnet with its penalty chosen in five inner folds: in five outer folds, and once on all rows."""
    from sksurv.linear_model import CoxnetSurvivalAnalysis
    from sksurv.metrics import concordance_index_censored

    x, y = load(path)

    def tuned(x: NDArray, y: NDArray) -> NDArray:
        whole = CoxnetSurvivalAnalysis(l1_ratio=1, alpha_min_ratio=0.25, n_alphas=MOST_FEATURES).fit(x, y)
        scores = np.zeros(len(whole.alphas_))
        for train, test in FOLDS.split(x):
            risks = x[test] @ CoxnetSurvivalAnalysis(l1_ratio=1, alphas=whole.alphas_).fit(x[train], y[train]).coef_
            scores[: risks.shape[1]] += [
                concordance_index_censored(y["f0"][test], y["f1"][test], r)[0] for r in risks.T
            ]
        return whole.coef_[:, scores.argmax()]

    return seconds(lambda: [tuned(scale(x[rows]), y[rows]) for rows in training_sets(x)])


def nested_lasso(path: str) -> float:
    x, y = load(path)
    model = LassoCV(eps=0.25, alphas=MOST_FEATURES, cv=FOLDS)
    return seconds(lambda: [model.fit(scale(x[rows]), y[rows]) for rows in training_sets(x)])


def nested_logistic(path: str) -> float:
    """The lasso by liblinear, at ten penalties down to a quarter of the first."""
    x, y = load(path)

    def tuned(x: NDArray, y: NDArray) -> LogisticRegressionCV:
        least = 1 / np.abs(x.T @ (y - y.mean())).max()
        return LogisticRegressionCV(Cs=least * np.geomspace(1, 4, 10), l1_ratios=[1], solver="liblinear", cv=FOLDS).fit(
            x, y
        )

    return seconds(lambda: [tuned(scale(x[rows]), y[rows]) for rows in training_sets(x)])


def training_sets(x: NDArray) -> list[NDArray]:
    return [train for train, _ in FOLDS.split(x)] + [np.arange(len(x))]


def net_path(path: str, mix: float, penalties: list[float]) -> float:
    x, y = load(path)
    if y.dtype.names:
        from sksurv.linear_model import CoxnetSurvivalAnalysis

        return seconds(lambda: CoxnetSurvivalAnalysis(l1_ratio=mix, alphas=penalties).fit(x, y))
    if y.dtype.kind == "f":
        return seconds(lambda: enet_path(x, y - y.mean(), l1_ratio=mix, alphas=penalties))
    model = LogisticRegression(l1_ratio=mix, solver="liblinear" if mix == 1 else "saga", warm_start=True)
    return seconds(lambda: [model.set_params(C=1 / (len(y) * penalty)).fit(x, y) for penalty in penalties])


def logistic(path: str) -> float:
    """Mostly constant columns are handed over as a sparse matrix, which leaves the fit the same."""
    x, y = load(path)
    excess = x - x.min(0)
    table = csr_array(excess) if np.count_nonzero(excess) < x.size / 4 else x
    return seconds(lambda: LogisticRegression().fit(table, y))
