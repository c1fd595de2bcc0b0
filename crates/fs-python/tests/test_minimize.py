import numpy as np
import pytest

import genesift


def test_a_planted_subset_is_found_within_the_limits():
    seen = []

    def misses(subset):
        seen.append(subset)
        return len({2, 5, 11} - set(subset))

    best = genesift.minimize(misses, 20, size=4, include=[0], optimizer="climb", evaluations=777)
    assert (list(best.x), best.fun, best.evaluations) == ([0, 2, 5, 11], 0, 777)
    assert all(len(subset) == 4 and subset[0] == 0 for subset in seen)


def test_a_shifted_sphere_is_solved():
    best = genesift.minimize(lambda x: ((x - [3, -2]) ** 2).sum(), bounds=np.array([[-5, 5]] * 2), optimizer="pso")
    np.testing.assert_allclose(best.x, [3, -2], atol=0.01)


def test_the_objectives_exception_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        genesift.minimize(lambda subset: 1 / 0, 5)
