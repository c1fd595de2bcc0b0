"""KNN on a tall table, by Intel's extension of scikit-learn."""

import daal4py
from sklearnex.neighbors import KNeighborsClassifier

from inputs import standardised
from timing import seconds

daal4py.daalinit(1)


def knn_holdout(path: str) -> float:
    x, y = standardised(path)
    x, cut = x.astype("f4"), len(y) * 4 // 5
    model = KNeighborsClassifier(5, algorithm="brute", n_jobs=1)
    model.fit(x[:100], y[:100]).predict(x[:100])  # loads the library
    return seconds(lambda: model.fit(x[:cut], y[:cut]).predict(x[cut:]))
