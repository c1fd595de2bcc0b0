"""Records the fits of scikit-survival, lifelines and scikit-learn to simulated survival times and numbers.

python regressions.py > regressions.json
"""

import json
import sys
from typing import Any

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter
from numpy.typing import NDArray
from sklearn.feature_selection import f_regression
from sklearn.linear_model import LogisticRegression, Ridge, enet_path
from sksurv.linear_model import CoxnetSurvivalAnalysis, CoxPHSurvivalAnalysis
from sksurv.util import Surv

PENALTY, N_FREE, TIMES = 3.0, 2, [0.5, 2.0, 4.0]
# Stretching a column by this much takes away its penalty.
STRETCH = 1e4
PATH = [0.2, 0.1, 0.05]


def score_statistics(table: pd.DataFrame, x: NDArray[np.float64], n_free: int) -> list[float]:
    """Each further column's score test, from lifelines' derivatives at the fit of the first `n_free`."""
    table = table.sort_values(["time", "event"])
    free = list(range(n_free))
    start = CoxPHFitter().fit(table[[*free, "time", "event"]], "time", "event") if free else None
    weights = np.append([] if start is None else start.params_, 0.0)
    model = CoxPHFitter().fit(table[[0, "time", "event"]], "time", "event")._model
    ones, statistics = pd.Series(np.ones(len(x))), []
    for column in range(n_free, x.shape[1]):
        hessian, gradient, _ = model._get_efron_values_single(
            table[[*free, column]], table["time"], table["event"], ones, None, weights
        )
        statistics.append(float(gradient @ np.linalg.solve(-hessian, gradient)))
    return statistics


def paths(x: NDArray[np.float64], y: Any, number: NDArray[np.float64], mix: float) -> dict[str, Any]:
    """For each outcome, the weights at each penalty. Coxnet has Breslow's ties, so its times are untied."""
    untied = Surv.from_arrays(y["event"], y["time"] + np.arange(len(y)) * 1e-6)
    centred, classes = x - x.mean(0), {"two": number > 10, "three": np.digitize(number, [9.5, 10.5])}
    models = [
        LogisticRegression(C=1 / (len(x) * a), l1_ratio=mix, solver="saga", tol=1e-9, max_iter=10**5) for a in PATH
    ]
    return {
        "survival": CoxnetSurvivalAnalysis(alphas=PATH, l1_ratio=mix, tol=1e-14)
        .fit(x, untied)
        .coef_.T.round(6)
        .tolist(),
        "number": enet_path(centred, number - number.mean(), l1_ratio=mix, alphas=PATH, tol=1e-10)[1]
        .T.round(6)
        .tolist(),
        **{name: [m.fit(centred, c).coef_.T.ravel().round(6).tolist() for m in models] for name, c in classes.items()},
    }


def case(n: int, p: int, decimals: int) -> dict[str, Any]:
    """With no decimals, times are heavily tied and many are zero."""
    rng = np.random.default_rng(n)
    x = np.round(8 * (rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) / 2 + 1)) / 8
    risk = 0.7 * (x[:, 0] - x[:, 3])
    onset, lost = 3 * rng.exponential(size=n) / np.exp(risk), rng.uniform(0, 12, n)
    time, event = np.minimum(onset, lost).round(decimals), onset < lost
    number = (10 + risk + rng.normal(size=n)).round(3)
    y, table = Surv.from_arrays(event, time), pd.DataFrame(x).assign(time=time, event=event)
    stretch = np.where(np.arange(p) < N_FREE, STRETCH, 1.0)
    cox = CoxPHSurvivalAnalysis(PENALTY, ties="efron", tol=1e-13).fit(x, y)
    freed = CoxPHSurvivalAnalysis(PENALTY / stretch**2, ties="efron", tol=1e-13).fit(x, y)
    plain = CoxPHFitter().fit(table[[0, 1, 2, 3, "time", "event"]], "time", "event")
    logistic = LogisticRegression(C=1 / PENALTY, solver="newton-cholesky", tol=1e-12)
    return {
        "x": x.tolist(),
        "time": time.tolist(),
        "event": event.tolist(),
        "number": number.tolist(),
        "cox": cox.coef_.tolist(),
        "cox_freed": freed.coef_.tolist(),
        "survival": [curve(TIMES).tolist() for curve in cox.predict_survival_function(x[:3])],
        "coefficients": plain.params_.tolist(),
        "standard_errors": plain.standard_errors_.tolist(),
        "scores": score_statistics(table, x, 0),
        "scores_freed": score_statistics(table, x, N_FREE),
        "ridge": Ridge(PENALTY).fit(x, number).predict(x).tolist(),
        "ridge_freed": (Ridge(PENALTY).fit(x * stretch, number).coef_ * stretch).tolist(),
        "paths": [paths(x, y, number, mix) for mix in (1.0, 0.5)],
        "f": f_regression(x, number)[0].tolist(),
        "logistic_freed": logistic.fit(x * stretch, number > 10).predict_proba(x * stretch)[:, 1].tolist(),
    }


json.dump([case(70, 6, 3), case(90, 11, 0), case(30, 45, 1)], sys.stdout, separators=(",", ":"))
