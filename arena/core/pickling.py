"""Users' functions and classes as bytes."""

import io
from annotationlib import Format, ForwardRef, get_annotations
from types import FunctionType
from typing import Any

import cloudpickle


def pickled(item: object) -> bytes:
    """As `cloudpickle.dumps`, which by itself fails on an annotation that only a type checker can resolve."""
    _Pickler(file := io.BytesIO()).dump(item)
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, ForwardRef):
            return str, (item.__forward_arg__,)
        if isinstance(item, FunctionType):
            try:
                get_annotations(item)
            except Exception:  # an annotation is any expression
                item.__annotations__ = get_annotations(item, format=Format.STRING)
        return super().reducer_override(item)
