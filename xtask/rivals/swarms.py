"""The swarm packages. They stop only between generations, so each time is scaled by the evaluations really made."""

import random
from collections.abc import Callable
from typing import Self

import numpy as np
from mafese import MhaSelector
from mealpy import FloatVar, get_optimizer_by_class
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn_genetic import GAFeatureSelectionCV

from inputs import standardised
from timing import mean_over

POPULATION = 30
FOLDS = 5


class CountingKnn(KNeighborsClassifier):
    """Counts on the class, because the packages clone their estimator."""

    fits = 0

    def fit(self, x: NDArray, y: NDArray) -> Self:
        CountingKnn.fits += 1
        return super().fit(x, y)


def seconds_a_fit(search: Callable[[], object]) -> float:
    CountingKnn.fits = 0
    return mean_over(0, search) / CountingKnn.fits


def candidate(optimizer: str, n_features: int, evaluations: int) -> float:
    """mealpy's cost for each candidate, the better of two searches. It is spared turning positions into subsets."""
    calls = 0

    def objective(position: NDArray) -> float:
        nonlocal calls
        calls += 1
        return position[0]

    def search() -> float:
        bounds = FloatVar(lb=[0.0] * n_features, ub=[1.0] * n_features)
        problem = {"bounds": bounds, "minmax": "min", "obj_func": objective, "log_to": None}
        model = get_optimizer_by_class(optimizer)(epoch=evaluations // POPULATION, pop_size=POPULATION)
        before = calls
        return mean_over(0, lambda: model.solve(problem, termination={"max_fe": evaluations}, seed=0)) / (
            calls - before
        )

    return min(search(), search())


def mafese_gwo(path: str, evaluations: int) -> float:
    x, y = standardised(path)
    selector = MhaSelector(
        estimator=CountingKnn(5),
        optimizer="OriginalGWO",
        optimizer_paras={"epoch": evaluations // POPULATION, "pop_size": POPULATION},
        seed=0,
        verbose=False,
    )
    return evaluations * seconds_a_fit(lambda: selector.fit(x, y, test_size=0.2))


def genetic(path: str, evaluations: int) -> float:
    x, y = standardised(path)
    random.seed(0)
    np.random.seed(0)
    selector = GAFeatureSelectionCV(
        CountingKnn(5, algorithm="brute"),  # faster here than the default tree
        cv=StratifiedKFold(FOLDS, shuffle=True, random_state=0),
        scoring="accuracy",
        population_size=POPULATION,
        generations=evaluations // (2 * POPULATION),
        use_cache=False,
        refit=False,
        verbose=False,
    )
    return evaluations * FOLDS * seconds_a_fit(lambda: selector.fit(x, y))
