"""Records what scikit-learn's KNN, naive Bayes and SVMs predict, into kernels.json.

Every fifth row, from the first, is held out. Values are rounded to single precision, as in the crate.
"""

import itertools
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

HERE = Path(__file__).resolve().parent
# The leading columns of each set: tall, wide, wide with four classes, and tall with five.
SETS = [("wdbc", 30), ("colon", 300), ("srbct", 200), ("lung-harvard-1543", 12)]
SVMS: dict[str, dict[str, Any]] = {
    "svm": {},
    "svm:gamma=0.01,c=30,weights=balanced": {"gamma": 0.01, "C": 30, "class_weight": "balanced"},
    "svm:kernel=linear": {"kernel": "linear"},
    "svm:kernel=linear,c=0.1,weights=balanced": {"kernel": "linear", "C": 0.1, "class_weight": "balanced"},
}
RECORDED_ROWS = 12
LEAVE_ONE_OUT_COLUMNS = 8
Record = dict[str, Any]


def digits(labels: NDArray) -> str:
    return "".join(map(str, labels))


def coupled(svm: SVC, rows: NDArray) -> NDArray:
    """The crate's probabilities, from libsvm's decision values: each stands for odds of exp(2f)."""
    n_classes = len(svm.classes_)
    decisions = -svm.decision_function(rows)[:, None] if n_classes == 2 else svm.decision_function(rows)
    against = np.ones((len(rows), n_classes))
    for values, (first, second) in zip(decisions.T, itertools.combinations(range(n_classes), 2), strict=True):
        against[:, first] += np.exp(-2 * values)
        against[:, second] += np.exp(2 * values)
    return 1 / against / (1 / against).sum(1, keepdims=True)


def hold_out(spec: str, model: Any, x: NDArray, y: NDArray, standardised: bool) -> Record:
    held_out = np.arange(len(y)) % 5 == 0
    model.fit(x[~held_out], y[~held_out])
    rows = x[held_out][:RECORDED_ROWS]
    probabilities = coupled(model, rows) if isinstance(model, SVC) else model.predict_proba(rows)
    is_linear = getattr(model, "kernel", "") == "linear"
    return {
        "spec": spec,
        "standardised": standardised,
        "labels": digits(model.predict(x[held_out])),
        "probabilities": np.round(probabilities, 5).tolist(),
        "importances": [float(f"{v:.4g}") for v in (model.coef_**2).sum(0)[:12]] if is_linear else None,
    }


def svm(**settings: Any) -> SVC:
    return SVC(tol=1e-5, max_iter=2_000_000, decision_function_shape="ovo", **settings)


def record(name: str, n_columns: int) -> Record:
    table = pd.read_csv(HERE.parents[3] / "data" / f"{name}.csv.gz")
    y = np.unique(table.pop("class"), return_inverse=True)[1]
    raw = table.to_numpy(float)[:, :n_columns]
    raw, standard = (x.astype("f4").astype(float) for x in (raw, (raw - raw.mean(0)) / raw.std(0)))
    fits = [
        hold_out("knn", KNeighborsClassifier(5), raw, y, False),
        hold_out("knn:k=11", KNeighborsClassifier(11), standard, y, True),
        hold_out("nb", GaussianNB(), standard, y, True),
        hold_out("nb", GaussianNB(var_smoothing=0), raw, y, False),
        hold_out("svm", svm(), raw, y, False),
        *(hold_out(spec, svm(**settings), standard, y, True) for spec, settings in SVMS.items()),
    ]
    left_out = cross_val_predict(svm(kernel="linear"), standard[:, :LEAVE_ONE_OUT_COLUMNS], y, cv=LeaveOneOut())
    return {"data": name, "columns": n_columns, "fits": fits, "linear_leave_one_out": digits(left_out)}


if __name__ == "__main__":
    records = (json.dumps(record(*entry), separators=(",", ":")) for entry in SETS)
    (HERE / "kernels.json").write_text("[\n" + ",\n".join(records) + "\n]\n")
