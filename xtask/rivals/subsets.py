"""One subset evaluation, in plain scikit-learn and in the fastest Python that we could write.

The expert shares one Gram matrix between folds, tabulates naive Bayes, and skips input checks. Its set-up is not timed.
"""

import itertools
from collections.abc import Callable

import daal4py
import numba
import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import LeaveOneOut, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, _libsvm
from sklearn.tree import DecisionTreeClassifier
from sklearnex.ensemble import RandomForestClassifier as IntelForest

from inputs import standardised
from timing import seconds

daal4py.daalinit(1)
_libsvm.set_verbosity_wrap(0)

N_SUBSETS = 1024
Scorer = Callable[[NDArray], float]


@numba.njit(fastmath=True)
def knn_accuracy(gram: NDArray, y: NDArray, fold: NDArray, classes: int) -> float:
    n, k, correct = len(y), 5, 0
    norm, nearest = np.diag(gram).copy(), np.empty(k, gram.dtype)
    label, votes = np.zeros(k, np.int64), np.zeros(classes, np.int64)
    for i in range(n):
        nearest[:] = 1e30
        row, worst = gram[i], nearest[k - 1]
        for j in range(n):
            distance = norm[j] - row[j] - row[j]
            if distance < worst and fold[j] != fold[i]:
                p = k - 1
                while p > 0 and nearest[p - 1] > distance:
                    nearest[p], label[p] = nearest[p - 1], label[p - 1]
                    p -= 1
                nearest[p], label[p] = distance, y[j]
                worst = nearest[k - 1]
        votes[:] = 0
        for c in label:
            votes[c] += 1
        correct += votes.argmax() == y[i]
    return correct / n


class Problem:
    def __init__(self, path: str, cv: str) -> None:
        self.x, self.y = standardised(path)
        self.columns = np.ascontiguousarray(self.x.T)
        self.loo = cv == "loo"
        splitter = LeaveOneOut() if self.loo else StratifiedKFold(int(cv), shuffle=True, random_state=0)
        self.splits = list(splitter.split(self.x, self.y))

    def plain(self, model: str) -> Scorer:
        estimator = {
            "knn:k=5": KNeighborsClassifier(5),
            "svm:kernel=linear": SVC(kernel="linear"),
            "svm:kernel=rbf": SVC(),
            "nb": GaussianNB(),
            "dt": DecisionTreeClassifier(),
            "rf": RandomForestClassifier(),
        }[model]
        return lambda s: (cross_val_predict(estimator, self.x[:, s], self.y, cv=self.splits) == self.y).mean()

    def expert(self, model: str) -> Scorer:
        if model.startswith("svm"):
            return lambda s: self.svm(s, rbf=model.endswith("rbf"))
        if model == "dt":
            return lambda s: self.refit(s, DecisionTreeClassifier, check_input=False)
        if model == "rf":
            return lambda s: self.refit(s, IntelForest)
        return self.bayes() if model == "nb" else self.knn()

    def knn(self) -> Scorer:
        columns, fold, classes = self.columns.astype("f4"), np.empty(len(self.y), int), self.y.max() + 1
        for i, (_, test) in enumerate(self.splits):
            fold[test] = i

        def score(subset: NDArray) -> float:
            z = columns[subset]
            return knn_accuracy(z.T @ (z.copy() if len(z) < 50 else z), self.y, fold, classes)  # gemm, or syrk

        return score

    def bayes(self) -> Scorer:
        (n, d), classes = self.x.shape, self.y.max() + 1
        table, prior = np.zeros((d, n, classes), "f4"), np.zeros((n, classes), "f4")
        for train, test in self.splits:
            for c in range(classes):
                rows = self.x[train][self.y[train] == c]
                variance = rows.var(0) + 1e-9
                table[:, test, c] = -0.5 * (np.log(variance) + (self.x[test] - rows.mean(0)) ** 2 / variance).T
                prior[test, c] = np.log(len(rows) / len(train))
        return lambda s: ((table[s].sum(0) + prior).argmax(1) == self.y).mean()

    def svm(self, subset: NDArray, rbf: bool) -> float:
        z, target = self.columns[subset], self.y.astype(float)
        gram = z.T @ z
        if rbf:
            gram = np.exp((2 * gram - gram.diagonal() - gram.diagonal()[:, None]) / len(subset))

        def solve(train: NDArray, test: NDArray) -> tuple[NDArray, NDArray]:
            fit = _libsvm.fit(gram.take(train, 0).take(train, 1), target[train], kernel="precomputed")
            return _libsvm.predict(gram.take(test, 0).take(train, 1), *fit[:7], kernel="precomputed"), fit[0]

        predicted, splits = np.empty(len(target)), self.splits
        if self.loo:  # leaving out a row that is no support vector changes nothing
            predicted, support = solve(np.arange(len(target)), np.arange(len(target)))
            splits = [splits[i] for i in support]
        for train, test in splits:
            predicted[test] = solve(train, test)[0]
        return (predicted == target).mean()

    def refit(self, subset: NDArray, make: Callable, **options: bool) -> float:
        z, y = self.x[:, subset].astype("f4", order="C"), self.y
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            hits = [make().fit(z[a], y[a], **options).predict(z[b], **options) == y[b] for a, b in self.splits]
        return np.concatenate(hits).mean()


def evaluation(path: str, size: int, model: str, cv: str, plain: bool) -> float:
    problem = Problem(path, cv)
    score = problem.plain(model) if plain else problem.expert(model)
    rng = np.random.default_rng(0)
    subsets = itertools.cycle([np.sort(rng.choice(problem.x.shape[1], size, replace=False)) for _ in range(N_SUBSETS)])
    return seconds(lambda: score(next(subsets)), compiles=not plain and not model.startswith("svm"))
