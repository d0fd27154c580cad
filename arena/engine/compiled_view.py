"""The view as a numba type: the address of a seat, with the attributes that `view.View` documents."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_getattr,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
)
from numba.np.arrayobj import populate_array

from arena.engine.layout import PLAYER, SEAT, TABLE, seat_at, seat_of, table_at
from arena.engine.streams import SIGNAL, draw, uniform
from arena.jit.vetted import is_history


class ViewType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("View")


VIEW = ViewType()


@register_model(ViewType)
class _ViewModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, cgutils.intp_t)


@intrinsic  # type: ignore[untyped-decorator]
def _address(typing_context: Any, view: Any) -> Any:
    return types.int64(VIEW), lambda context, builder, signature, arguments: arguments[0]


def _array(context: Any, builder: Any, kind: Any, address: Any, sizes: list[Any], skip: Any = None) -> Any:
    """An array that owns no memory. It starts `skip` arrays of its size after `address`."""
    strides = [cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for size in sizes[:0:-1]:
        strides.insert(0, builder.mul(strides[0], size))
    if skip is not None:
        address = builder.add(address, builder.mul(skip, builder.mul(sizes[0], strides[0])))
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(address, array.data.type)
    populate_array(array, data=data, shape=sizes, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()


def _word(builder: Any, address: Any, place: int, kind: Any = cgutils.intp_t) -> Any:
    return builder.load(builder.inttoptr(builder.add(address, address.type(8 * place)), kind.as_pointer()))


def _field(builder: Any, seat: Any, path: str) -> Any:
    """A field of the seat, or of its player or table, as in "table.turn"."""
    owner, _, name = path.rpartition(".")
    record = {"": SEAT, "player": PLAYER, "table": TABLE}[owner]
    address = _field(builder, seat, f"{owner}_at") if owner else seat
    kind = ir.DoubleType() if record[name].kind == "f" else cgutils.intp_t
    return _word(builder, address, (record.names or ()).index(name), kind)


def parameter_reader(kinds: tuple[tuple[str, int, int], ...]) -> Any:
    """A compiled function from a seat's address to its view and parameters.

    Each kind is a dtype's letter, a number of axes, and a place among the player's parameter words.
    """
    elements = {"f": types.float64, "i": types.int64, "b": types.boolean}
    wanted = [
        types.Array(elements[letter], axes, "C", readonly=True) if axes else elements[letter]
        for letter, axes, _ in kinds
    ]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words, values = _field(builder, arguments[0], "player.parameters_at"), [arguments[0]]
        for kind, (letter, axes, place) in zip(wanted, kinds, strict=True):
            if axes:
                address, *sizes = (_word(builder, words, place + step) for step in range(1 + axes))
                values.append(_array(context, builder, kind, address, sizes))
            elif letter == "f":
                values.append(_word(builder, words, place, ir.DoubleType()))
            else:
                values.append(context.cast(builder, _word(builder, words, place), types.int64, kind))
        return context.make_tuple(builder, signature.return_type, values)

    return intrinsic(lambda typing_context, address: (types.Tuple([VIEW, *wanted])(types.int64), generate))


# Read straight from the records: an overload for each would double the time that a rule takes to compile.
_NUMBERS = {
    "turn": (types.int64, "table.turn"),
    "my_defections": (types.int64, "my_defections"),
    "their_defections": (types.int64, "their_defections"),
    "my_score": (types.float64, "score"),
    "state": (types.int64, "table.state"),
    "done": (types.boolean, "table.done"),
    "horizon": (types.int64, "table.turns"),
    "seat": (types.int64, "index"),
    "player_count": (types.int64, "table.player_count"),
    "state_count": (types.int64, "table.state_count"),
    "action_count": (types.int64, "player.action_count"),
    "their_action_count": (types.int64, "player.their_action_count"),
}
_STAGE = ("player.action_count", "player.their_action_count")
# The element, the address and the shape.
_ARRAYS = {
    "mine": (types.int64, "mine_at", "table.turn"),
    "theirs": (types.int64, "theirs_at", "table.turn"),
    "intended": (types.int64, "intended_at", "table.turn"),
    "states": (types.int64, "table.states_at", "table.turn"),
    "moves": (types.int64, "table.moves_at", "table.turn", "table.player_count"),
    "rewards": (types.float64, "table.history_rewards_at", "table.turn", "table.player_count"),
    "memory": (types.float64, "memory_at", "player.memory_size"),
    "legal": (types.boolean, "player.legal_at", "player.action_count"),
    "payoffs": (types.float64, "player.payoffs_at", *_STAGE),
    "their_payoffs": (types.float64, "player.their_payoffs_at", *_STAGE),
}
_BY_STATE = ("legal", "payoffs", "their_payoffs")
_TYPES = {name: kind for name, (kind, _) in _NUMBERS.items()} | {
    name: types.Array(element, len(shape), "C", readonly=name != "memory")
    for name, (element, _, *shape) in _ARRAYS.items()
}


@infer_getattr
class _ViewAttributes(AttributeTemplate):  # type: ignore[misc]
    key = ViewType

    def generic_resolve(self, view: Any, name: str) -> Any:
        return _TYPES.get(name)


def _read(name: str, context: Any, builder: Any, view: Any, seat: Any) -> Any:
    if name in _ARRAYS:
        address, *sizes = (_field(builder, seat, path) for path in _ARRAYS[name][1:])
        skip = _field(builder, seat, "table.state") if name in _BY_STATE else None
        return _array(context, builder, _TYPES[name], address, sizes, skip)
    value = _field(builder, seat, _NUMBERS[name][1])
    if name == "horizon":
        return builder.select(cgutils.is_null(builder, value), value.type(-1), value)
    return cgutils.is_not_null(builder, value) if name == "done" else value


for _name in _TYPES:
    lower_getattr(ViewType, _name)(lambda *arguments, name=_name: _read(name, *arguments))

_INLINE = {"jit_options": {"forceinline": True}}


@overload_attribute(ViewType, "their_score", **_INLINE)  # type: ignore[untyped-decorator]
def _their_score(view: Any) -> Any:
    def their_score(view: Any) -> Any:
        seat = seat_at(_address(view))
        table, total = table_at(seat.table_at), 0.0
        for index in range(table.player_count):
            if index != seat.index:
                total += seat_of(table, index).score
        return total / max(table.player_count - 1, 1)

    return their_score


@overload_attribute(ViewType, "signal", **_INLINE)  # type: ignore[untyped-decorator]
def _signal(view: Any) -> Any:
    def signal(view: Any) -> Any:
        table = table_at(seat_at(_address(view)).table_at)
        table.chancy = 1
        return uniform(draw(table.key, SIGNAL), table.turn)

    return signal


@overload_method(ViewType, "random", **_INLINE)  # type: ignore[untyped-decorator]
def _random(view: Any) -> Any:
    def random(view: Any) -> Any:
        seat = seat_at(_address(view))
        table_at(seat.table_at).chancy = 1
        seat.own_draws += 1
        return uniform(seat.own_stream, seat.own_draws)

    return random


# What `shown.Numbers` gives a history in Python. Numba itself has none of these for arrays.


@overload_method(types.Array, "count", **_INLINE)  # type: ignore[untyped-decorator]
def _count(history: Any, move: Any) -> Any:
    def count(history: Any, move: Any) -> Any:
        total = 0
        for turn in range(len(history)):
            total += history[turn] == move
        return total

    return count if is_history(history) and isinstance(move, types.Number | types.Boolean) else None


@overload(operator.not_, **_INLINE)  # type: ignore[untyped-decorator]
def _is_empty(history: Any) -> Any:
    def is_empty(history: Any) -> Any:
        return len(history) == 0

    return is_empty if is_history(history) else None


def _compare_with_lists(comparison: Any, if_equal: bool) -> None:
    def compare(left: Any, right: Any) -> Any:
        if len(left) != len(right):
            return not if_equal
        for turn in range(len(left)):
            if left[turn] != right[turn]:
                return not if_equal
        return if_equal

    @overload(comparison, **_INLINE)  # type: ignore[untyped-decorator]
    def choose(left: Any, right: Any) -> Any:
        listed = [side for side in (left, right) if isinstance(side, types.List | types.UniTuple)]
        flat = listed and isinstance(listed[0].dtype, types.Number | types.Boolean)
        return compare if flat and (is_history(left) or is_history(right)) else None


_compare_with_lists(operator.eq, True)
_compare_with_lists(operator.ne, False)
