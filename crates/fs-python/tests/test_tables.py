"""Tables in memory are read rightly, and as the same file would be."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import genesift

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 3))
Y = np.array(["a", "b"] * 20)


def test_a_masked_cell_is_a_gap():
    masked = np.ma.masked_equal(np.where(np.eye(40, 3), -999, X * 100).astype(int), -999)
    np.testing.assert_array_equal(np.isnan(genesift.read(masked, Y).X), np.eye(40, 3))
    with pytest.raises(ValueError, match="y has missing values"):
        genesift.read(X, np.ma.array(Y, mask=np.arange(40) == 3))


def test_a_view_of_packed_records_gives_its_own_values():
    records = np.zeros(40, dtype=[("flag", "i1"), ("values", "f8", 3)])
    records["values"] = X
    assert not records["values"].flags.aligned
    np.testing.assert_array_equal(genesift.read(records["values"], Y).X, X)
    np.testing.assert_array_equal(genesift.read(X[::-1, ::2], Y).X, X[::-1, ::2])


def test_categories_that_look_like_numbers_stay_categories():
    stages = ["1", "3", "2", "3"] * 10
    frames = [
        pd.DataFrame({"gene": X[:, 0], "stage": pd.Categorical(list(map(int, stages)))}),
        pl.DataFrame({"gene": X[:, 0], "stage": pl.Series(stages, dtype=pl.Categorical)}),
    ]
    for frame in frames:
        assert list(genesift.read(frame, Y).X[:, 1]) == stages


def test_a_frame_names_its_own_outcome_and_patients():
    frame = pd.DataFrame(X, columns=["A", "B", "C"]).assign(diagnosis=Y, patient=[f"P{row % 20}" for row in range(40)])
    data = genesift.read(frame, label="diagnosis")
    assert (data.features, list(data.y), len(set(data.groups))) == (["A", "B", "C"], list(Y), 20)


def test_replicates_and_depth_give_no_signal():
    twins = np.repeat(RANDOM.normal(size=(20, 300)), 3, axis=0) + RANDOM.normal(0, 0.1, (60, 300))
    y = np.repeat(["a", "b"] * 10, 3)
    counts = RANDOM.poisson(RANDOM.gamma(2, 100, 300) * np.where(y == "a", 1, 3)[:, None])
    for table in (twins, counts):
        assert genesift.select(table, y, assess=5, permutations=0, details=False).signal is False


@pytest.mark.filterwarnings("ignore:gaps")
def test_a_frame_is_predicted_with_the_gap_codes_of_training():
    frame = pd.DataFrame({"A": X[:, 0] + 3 * (Y == "a"), "B": X[:, 1]})
    panel = genesift.select(frame, Y, missing="9", size=2, assess=None).panel
    coded, empty = (panel.predict_proba(pd.DataFrame({"A": [value], "B": [0.5]})) for value in (9, np.nan))
    np.testing.assert_array_equal(coded, empty)


def test_a_column_of_x_that_is_no_feature_is_named_in_a_warning():
    frame = pd.DataFrame(X, columns=["A", "B", "C"]).assign(id=[f"S{row}" for row in range(40)])
    with pytest.warns(UserWarning, match=r"no features: \['id'\]"):
        assert genesift.read(frame, Y).features == ["A", "B", "C"]


def test_rows_whose_class_reads_as_a_gap_are_not_dropped_in_silence():
    with pytest.warns(UserWarning, match="only 30 of the 40 rows"):
        genesift.read(X, ["EU", "NA", "AS", "EU"] * 10)
