"""The arrays that interpreted players see, which behave as they do in compiled code."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from arena.core.arrays import Array

_slice, _item = np.ndarray.__getitem__, np.ndarray.item
ELEMENTS = {"f": np.float64, "i": np.int64, "b": np.bool_}


@Sequence.register  # for `match`
class Numbers(np.ndarray[Any, Any]):
    """An array whose elements come out as Python's numbers, which neither wrap nor add True and True to 1.

    A history, which is a read-only row of whole numbers, also follows the habits of a list: it is
    true when not empty, has `count`, and equals a list or tuple of the same moves.
    """

    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and self.ndim == 1:
            return _item(self, index)
        if type(index) is bool:
            raise IndexError(f"an index is {index}; wrap it in int()")
        item = _slice(self, index)
        return item if type(item) is Numbers else item.item()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.ndim == 1 else super().__iter__()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return array.item() if return_scalar else array.view(Numbers)

    def _is_history(self) -> bool:
        return self.ndim == 1 and self.dtype.kind == "i" and not self.flags.writeable

    def __bool__(self) -> bool:
        if self._is_history():
            return len(self) > 0
        if self.size != 1:
            raise ValueError(
                f"{self.size} values are neither true nor false; use .all() or .any(), or compare moves with a list"
            )
        return bool(_item(self))

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, list | tuple) and self._is_history():
            return self.tolist() == list(map(_not_text, other))
        return super().__eq__(_not_text(other))

    def __ne__(self, other: Any) -> Any:
        if isinstance(other, list | tuple) and self._is_history():
            return self.tolist() != list(map(_not_text, other))
        return super().__ne__(_not_text(other))

    def __contains__(self, item: Any) -> bool:
        if np.ndim(item) and self.ndim == 1:
            raise TypeError(
                "`in` looks for one move; for a run of moves compare a slice, as in theirs[-2:] == [D, D]"
            )
        return super().__contains__(_not_text(item))

    def __add__(self, other: Any) -> Any:
        return super().__add__(self._not_joined(other))

    def __radd__(self, other: Any) -> Any:
        return super().__radd__(self._not_joined(other))

    def _not_joined(self, other: Any) -> Any:
        if isinstance(other, list | tuple) and self._is_history():
            raise TypeError("+ would add to each move; to join moves to a list, write list(moves) + [...]")
        if isinstance(other, Numbers) and other._is_history() and self._is_history():
            raise TypeError(
                "+ between two histories could join or add them; write list(a) + list(b), or np.add(a, b)"
            )
        return other

    def count(self, value: Any) -> int:
        return int(self.tolist().count(_not_text(value)))

    def index(self, value: Any) -> int:
        return int(self.tolist().index(value))


def _not_text(value: Any) -> Any:
    if isinstance(value, str):
        raise TypeError(
            f"moves are numbers, and never {value!r}; use arena.C, arena.D or the action's number"
        )
    return value


def read_only(array: Array) -> Numbers:
    shown = array.view(Numbers)
    shown.setflags(write=False)
    return shown


def as_shown(parameter: Any) -> Any:
    """A parameter as compiled code gets it: a Python number, or a read-only array of 64-bit ones."""
    if not isinstance(parameter, np.ndarray | np.generic) or parameter.dtype.kind not in ELEMENTS:
        return parameter
    array: Array = np.asarray(parameter, dtype=ELEMENTS[parameter.dtype.kind], order="C")
    return read_only(array) if array.ndim else array.item()
