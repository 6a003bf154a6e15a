"""LangGraph's filters on values, which Loam does not look inside."""

import operator
from collections.abc import Mapping
from typing import Any

_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def matches(value: object, wanted: object) -> bool:
    """Report whether a value passes a filter. A mapping asks for some of its fields, or compares it."""
    if isinstance(wanted, Mapping):
        return all(_passes(value, name, operand) for name, operand in wanted.items())
    if isinstance(wanted, list | tuple):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(matches, value, wanted))
    return value == wanted


def _passes(value: Any, name: str, operand: Any) -> bool:
    if not name.startswith("$"):
        return isinstance(value, dict) and matches(value.get(name), operand)
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in _ORDERS:
        raise ValueError(f"unknown operator {name}; use $eq, $ne, $gt, $gte, $lt or $lte")
    try:
        return bool(_ORDERS[name](value, operand))
    except TypeError:  # the field is missing, or of another type
        return False
