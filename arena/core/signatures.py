"""The parameters of code that users wrote."""

import inspect
from annotationlib import Format
from collections.abc import Callable
from typing import Any


def signature_of(function: Callable[..., Any], *, follow_wrapped: bool = True) -> inspect.Signature:
    """Annotations stay text if they name what is imported only for a type checker."""
    try:
        return inspect.signature(function, follow_wrapped=follow_wrapped)
    except Exception:  # an annotation is any expression
        return inspect.signature(function, follow_wrapped=follow_wrapped, annotation_format=Format.STRING)
