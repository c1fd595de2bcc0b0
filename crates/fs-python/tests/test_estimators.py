import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from genesift import PanelClassifier, PanelSelector


@pytest.mark.filterwarnings("ignore::UserWarning:genesift")
@parametrize_with_checks([PanelSelector(), PanelClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "options", [{}, {"filter": "ig", "keep": "5%", "search": "de"}, {"method": "igndo", "size": 4}]
)
def test_the_panel_is_the_commands(colon, heart, command, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    for path, X, y in (colon, heart):
        expected = command("select", path, "--seed", 3, "--assess", "none", *flags)["features"]
        assert PanelSelector(random_state=3, **options).fit(X, y).features_ == expected


def test_column_names_survive_pandas_polars_and_pickle(heart):
    _, X, y = heart
    selector = PanelSelector(size=4).set_output(transform="pandas").fit(X, y)
    names = [name for name in X.columns if name in selector.features_]
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(selector)).transform(X), X[names])

    frame = pl.DataFrame({name: X[name].astype(object).where(X[name].notna(), None).tolist() for name in X})
    selected = PanelSelector(size=4).set_output(transform="polars").fit_transform(frame, pl.Series(y.tolist()))
    assert selected.columns == names


def test_a_grid_search_in_worker_processes_finds_the_useful_size():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 30))
    y = X[:, :3].sum(axis=1) > 0
    pipeline = make_pipeline(PanelSelector(), StandardScaler(), LogisticRegression())
    search = GridSearchCV(pipeline, {"panelselector__size": np.array([1, 3])}, n_jobs=2).fit(X, y)
    assert list(search.best_estimator_[0].get_feature_names_out()) == ["x0", "x1", "x2"]


def test_groups_reach_the_inner_folds(colon):
    _, X, y = colon
    with pytest.raises(ValueError, match="only 3"):
        PanelSelector(search="de", inner=5).fit(X, y, groups=np.arange(len(y)) % 3)


def test_the_classifier_is_the_commands_panel(study, command, tmp_path):
    (X, y), (new, _) = study(0), study(1)
    X.assign(label=y).to_csv(tmp_path / "old.csv", index=False)
    new.to_csv(tmp_path / "new.csv", index=False)
    command("select", tmp_path / "old.csv", "--assess", 5, "--specificity", 0.9, "--out", tmp_path / "panel")
    expected = command("predict", tmp_path / "panel", tmp_path / "new.csv")["predictions"]
    classifier = PanelClassifier(specificity=0.9).fit(X, y)
    assert list(classifier.predict(new)) == [row["predicted"] for row in expected]
    np.testing.assert_allclose(classifier.predict_proba(new), [list(row["probabilities"].values()) for row in expected])


def test_the_classifier_gives_back_the_users_own_classes(study):
    X, y = study(0)
    for classes in ([10, 9], [True, False], [2.0, -1.0]):
        labels = np.where(y == "tumor", *classes)
        classifier = PanelClassifier(size=3).fit(X, labels)
        assert classifier.predict(X).dtype == labels.dtype and classifier.score(X, labels) > 0.75
        assert np.mean(classifier.classes_[classifier.predict_proba(X).argmax(1)] == labels) > 0.75


@pytest.mark.parametrize("outcome", ["number", "survival"])
def test_the_selector_takes_any_outcome(study, outcome):
    assert list(PanelSelector(size=3).fit(*study(0, outcome, 400)).get_feature_names_out()) == ["g0", "g1", "g2"]
