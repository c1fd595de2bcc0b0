import datetime
import json
import os
import pickle
import re
import signal
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import genesift


def test_the_answer_and_the_panel_file_are_the_commands(colon, command, tmp_path):
    path, X, y = colon
    expected = command("select", path, "--seed", 2, "--out", tmp_path / "command")
    result = genesift.select(X, y, seed=2)
    assert (result.features, result.held_out) == (expected["features"], expected["held_out"])

    result.save(tmp_path / "python")
    ours, theirs = (json.loads((tmp_path / front / "panel.json").read_text()) for front in ("python", "command"))
    assert {key for key in theirs if ours[key] != theirs[key]} <= {"origin", "checksum"}
    with pytest.raises(OSError, match=r"(?s)already holds.*force=True"):
        result.save(tmp_path / "python")


@pytest.mark.filterwarnings("ignore:gaps")
def test_a_panel_matches_columns_and_categories_by_name(heart, command, tmp_path):
    path, X, _ = heart
    command("select", path, "--out", tmp_path)
    expected = command("predict", tmp_path / "panel.json", path)["predictions"]
    panel = genesift.Panel.load(tmp_path / "panel.json")
    reordered = X[X.columns[::-1]].convert_dtypes().assign(seen=pd.Timestamp("2020-01-01"))
    for rows in (reordered, genesift.read(path), path):
        assert list(panel.predict(rows)) == [row["predicted"] for row in expected]
    assert list(panel.predict_proba(X[:1])[0]) == list(expected[0]["probabilities"].values())
    with pytest.raises(ValueError, match=re.escape(panel.features[0])):
        panel.predict(X.drop(columns=panel.features[0]))


def test_read_gives_what_pandas_does(heart):
    path, X, y = heart
    data = genesift.read(path)
    assert list(data.y) == list(y)
    pd.testing.assert_frame_equal(pd.DataFrame(data.X, columns=data.features), X, check_dtype=False)


def test_a_result_pickles_and_shows_its_report_with_names_as_text(colon):
    _, X, y = colon
    result = pickle.loads(pickle.dumps(genesift.select(X.add_prefix('"><b>'), y, size=2, assess=3)))
    assert "optimistic" in repr(result)
    assert result._repr_html_().count("<") == 2
    assert len(result.details["genes"]) == 2


def test_a_forgotten_log_transform_is_refused(colon):
    _, X, y = colon
    panel = genesift.select(np.log(X), y, assess="none").panel
    with pytest.raises(ValueError, match="not on the scale"):
        panel.predict(X)
    with pytest.warns(UserWarning, match="outside the training range"):
        panel.predict(X, align="none")


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda X, y: (X, y, {"sise": 3}), TypeError, "unknown option 'sise'"),
        (lambda X, y: (X, y, {"model": "forest"}), ValueError, "unknown model"),
        (lambda X, y: (X, y, {"size": 3000}), ValueError, "3000"),
        (lambda X, y: (X, y[:-1], {}), ValueError, "61 labels for 62"),
        (lambda X, y: (X, y[::-1], {}), ValueError, "another order"),
        (lambda X, y: (X, y.where(y.index > 0), {}), ValueError, "missing"),
        (lambda X, y: (X, np.linspace(0, 1, 62), {"sensitivity": 0.9}), ValueError, "outcome `number`"),
        (lambda X, y: (X.iloc[:, :3].assign(bad=np.inf), y, {}), ValueError, "`bad`"),
        (lambda X, y: (X.iloc[:, :3].assign(bad=[*X.iloc[:61, 5], "oops"]), y, {}), ValueError, "oops"),
    ],
)
def test_bad_input_raises_an_ordinary_exception(colon, change, error, message):
    X, y, options = change(*colon[1:])
    with pytest.raises(error, match=message):
        genesift.select(X, y, **options)


def test_another_thread_can_run_and_interrupt_a_long_search(colon):
    _, X, y = colon
    # A shell starts background jobs with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        genesift.select(X, y, search="random", evaluations=10**9)


def test_the_readme_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (Path(__file__).parents[1] / "README.md").read_text(), re.DOTALL):
        exec(block, names)
    assert names["result"].held_out["balanced_accuracy"] > 0.9


@pytest.mark.filterwarnings("ignore:.*duplicate samples")
def test_a_panel_takes_names_in_any_case_and_warns_of_what_it_fills(heart):
    _, X, y = heart
    category = next(name for name in X if not pd.api.types.is_numeric_dtype(X[name]))
    panel = genesift.select(X[["age", category]], y, size=2, assess=None).panel
    assert list(panel.predict(X.rename(columns=str.upper))) == list(panel.predict(X))
    with pytest.warns(UserWarning, match=f"`{category}` for sample 0"):
        panel.predict_proba(X[:1].assign(**{category: "unheard of"}))
    with pytest.raises(ValueError, match="none of the 3 samples has a usable value for `age`"):
        panel.predict(X[:3].assign(age=np.nan))


@pytest.mark.filterwarnings("ignore:.*duplicate samples", "ignore:every feature")
def test_a_file_to_predict_needs_no_labels_and_takes_reading_options(heart, tmp_path):
    _, X, y = heart
    panel = genesift.select(X[["age"]], y, assess=None).panel
    (tmp_path / "new.csv").write_text("id,AGE\nann,50\nbob,absent\n")
    with pytest.warns(UserWarning, match="`age` for sample bob"):
        assert len(panel.predict(tmp_path / "new.csv", missing=["absent"])) == 2


def test_assess_none_skips_the_estimate_and_an_idle_budget_warns(colon):
    _, X, y = colon
    with pytest.warns(UserWarning, match="`evaluations` has no effect"):
        assert genesift.select(X, y, assess=None, evaluations=5).held_out is None


def test_messages_name_keywords_and_no_flags(heart):
    path, X, y = heart
    with pytest.raises(ValueError, match=r"(?s)`nope`.*set `drop`"):
        genesift.read(path, drop=["nope"])
    with pytest.warns(UserWarning, match="giving the label away") as caught:
        genesift.select(X.assign(copy=y), y, assess=None)
    assert "--" not in str(caught[0].message)


def test_a_column_of_dates_is_named():
    columns = {"dose": [1.0, 2.0, 3.0, 4.0], "seen": [datetime.date(2020, 1, day) for day in range(1, 5)]}
    for X in (pd.DataFrame(columns), pd.DataFrame(columns).astype({"seen": "datetime64[ns]"}), pl.DataFrame(columns)):
        with pytest.raises(TypeError, match="`seen`"):
            genesift.select(X, list("aabb"))


@pytest.mark.filterwarnings("ignore:.*giving the label away")
def test_a_panel_of_counts_per_million_divides_a_frame_by_its_totals(tmp_path):
    counts = pd.DataFrame({"marker": [*range(38, 18, -2), *range(40, 60, 2)], "bulk": 900})
    counts.assign(label=["a"] * 10 + ["b"] * 10).to_csv(tmp_path / "in.csv", index=False)
    data = genesift.read(tmp_path / "in.csv", normalize="cpm")
    panel = genesift.select(data, size=1, include=["marker"]).panel
    deeper = counts * 4
    np.testing.assert_allclose(panel.predict_proba(deeper), panel.predict_proba(data), rtol=1e-5)
    with pytest.raises(ValueError, match="total over 2 features"):
        panel.predict(deeper[["marker"]])
