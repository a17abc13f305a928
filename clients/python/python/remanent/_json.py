"""Encodes Python values as the API's JSON."""

import enum
import json
import os
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any, Final

from ._errors import InvalidInputError


class Unset(enum.Enum):
    """The default for arguments where `None` has a meaning, such as clearing a field."""

    UNSET = enum.auto()

    def __repr__(self) -> str:
        return "UNSET"


UNSET: Final = Unset.UNSET


def or_unset(value: object) -> object:
    return UNSET if value is None else value


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def encode(value: object) -> str:
    try:
        text = json.dumps(value, default=_plain, ensure_ascii=False, allow_nan=False)
        text.encode()
    except UnicodeEncodeError:
        raise InvalidInputError("the input has a lone surrogate, which is not text") from None
    except (ValueError, RecursionError) as cause:
        raise InvalidInputError(f"the input cannot be JSON: {cause}") from None
    return text


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        # Python takes a time without a zone to be local.
        return (value if value.utcoffset() is not None else value.astimezone()).isoformat()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    # NumPy's arrays and numbers.
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"a value of the type {type(value).__name__} cannot be JSON")
