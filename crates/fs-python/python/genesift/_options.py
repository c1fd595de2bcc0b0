"""Keyword options. Each is the command line's flag of the same name."""

import json
import numbers
import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, TypedDict

StrPath = str | os.PathLike[str]
Names = str | Sequence[str]
"""A list of names, or one text with commas between them."""
Column = Any
"""The name of a column, or one value for each sample."""
Align = Literal["cohort", "none"]


class RecipeOptions(TypedDict, total=False):
    """A whole recipe, the parts to compose one, or a recipe with some parts replaced."""

    method: str
    recipe: StrPath | None
    filter: str | None
    keep: int | str | None
    search: str | None
    model: str | None
    size: int | None
    max_size: int | None
    include: Names | None
    evaluations: int | None
    inner: int | str | None
    metric: str | None
    scale: str | None
    impute: str | None
    encode: str | None
    balance: str | None
    horizon: float | None
    sensitivity: float | None
    specificity: float | None


class ReadOptions(TypedDict, total=False):
    """How to read a table. For several cohorts, `labels` and `annotation` may be lists with a file for each."""

    label: str
    outcome: Literal["classes", "number"]
    time: Column
    event: Column
    labels: StrPath | Sequence[StrPath]
    id: str
    group: Column
    groups: Column
    batch: Column
    covariates: Any
    feature_id: str
    annotation: StrPath | Sequence[StrPath]
    candidates: StrPath
    drop: Names
    positive: object
    transpose: bool
    no_header: bool
    sheet: str
    missing: Names
    categorical: Names
    as_feature: Names
    decimal: str
    normalize: Literal["auto", "cpm", "none"]


class SelectOptions(RecipeOptions, ReadOptions, total=False):
    """How to read a table, and what to do to it."""


_LISTS = {"include", "covariates", "drop", "missing", "categorical", "as_feature"}
_TEXTS = {"label", "time", "event", "id", "group", "batch", "feature_id", "positive", "sheet"}


def given(options: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The options that are set. Any that is not `known` is an error."""
    for name in options:
        if name not in known:
            raise TypeError(f"unknown option {name!r}; the options are {', '.join(known)}")
    return {name: value for name, value in options.items() if value is not None}


def as_json(options: Mapping[str, Any]) -> str:
    """Options as the compiled module takes them."""
    typed = {name.replace("_", "-"): _typed(name, value) for name, value in options.items()}
    return json.dumps(typed, default=_plain, allow_nan=False)


def recipe_json(options: Mapping[str, Any]) -> str:
    """The recipe among `options`. As on the command line, `auto` gives way to a filter, a search or a recipe file."""
    recipe = {name: options[name] for name in RecipeOptions.__annotations__ if options.get(name) is not None}
    return as_json({name: value for name, value in recipe.items() if name != "method" or value != "auto"})


def word(cell: object) -> str:
    """A whole number is written as a file would have it, whatever its type here."""
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _typed(name: str, value: Any) -> object:
    if name in _LISTS:
        return word(value).split(",") if isinstance(value, str | numbers.Number) else list(map(word, value))
    return word(value) if name in _TEXTS and value is not None else value


def _plain(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} is no value for an option")
