"""Keyword options. Each is the command line's flag of the same name."""

import json
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

StrPath = str | os.PathLike[str]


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
    include: Sequence[str] | None
    evaluations: int | None
    inner: int | str | None
    metric: str | None
    scale: str | None
    impute: str | None
    encode: str | None
    balance: str | None


class ReadOptions(TypedDict, total=False):
    """How to read a file."""

    label: str
    labels: StrPath
    id: str
    group: str
    drop: Sequence[str]
    positive: str
    transpose: bool
    no_header: bool
    sheet: str
    missing: Sequence[str]
    categorical: Sequence[str]
    as_feature: Sequence[str]
    decimal: str
    normalize: str


def as_json(options: Mapping[str, Any], known: Mapping[str, object]) -> str:
    """The options that are set, as the compiled module takes them."""
    for name in options:
        if name not in known:
            raise TypeError(f"unknown option {name!r}; the options are {', '.join(known)}")
    given = {name.replace("_", "-"): value for name, value in options.items() if value is not None}
    return json.dumps(given, default=_plain)


def recipe_json(options: Mapping[str, Any]) -> str:
    """As on the command line, `auto` gives way to a filter, a search or a recipe file."""
    method = None if options.get("method") == "auto" else options.get("method")
    return as_json({**options, "method": method}, RecipeOptions.__annotations__)


def _plain(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return list(value) if hasattr(value, "__iter__") else operator.index(value)
