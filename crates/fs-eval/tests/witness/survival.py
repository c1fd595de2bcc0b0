"""Records what scikit-survival, lifelines and scikit-learn make of simulated survival times and numbers.

python survival.py > survival.json
"""

import json
import sys
from typing import Any

import numpy as np
from lifelines import KaplanMeierFitter
from lifelines.statistics import multivariate_logrank_test
from sklearn.metrics import r2_score, root_mean_squared_error
from sksurv.metrics import concordance_index_censored, concordance_index_ipcw, integrated_brier_score
from sksurv.util import Surv


def case(n: int, decimals: int) -> dict[str, Any]:
    """With no decimals, times and risks are heavily tied and many times are zero."""
    rng = np.random.default_rng(n)
    risk = rng.normal(size=n).round(decimals)
    onset, lost = 3 * rng.exponential(size=n) / np.exp(risk), rng.uniform(0, 12, n)
    time, event = np.minimum(onset, lost).round(decimals), onset < lost
    train, test = Surv.from_arrays(event, time), Surv.from_arrays(event[::2], time[::2])
    times, groups = [1.0, 2.0, 3.5, 5.0], np.digitize(risk, [-0.5, 0.5])
    predicted = np.exp(-np.outer(np.exp(risk[::2]), times) / 3)
    curve, log_rank = KaplanMeierFitter().fit(time, event), multivariate_logrank_test(time, groups, event)
    return {
        "time": time.tolist(),
        "event": event.tolist(),
        "risk": risk.tolist(),
        "groups": groups.tolist(),
        "times": times,
        "harrell": concordance_index_censored(event, time, risk)[0],
        "uno": concordance_index_ipcw(train, test, risk[::2], tau=5.0)[0],
        "brier": integrated_brier_score(train, test, predicted, times),
        "curve": curve.predict(times).tolist(),
        "median": curve.median_survival_time_,
        "log_rank": [log_rank.test_statistic, log_rank.p_value],
        "r2": r2_score(time, 3 - risk),
        "rmse": root_mean_squared_error(time, 3 - risk),
    }


json.dump([case(60, 3), case(90, 0), case(530, 1)], sys.stdout, separators=(",", ":"))
