"""The view as a numba type: the address of a seat, with the attributes that `view.View` documents."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload_attribute, overload_method, register_model
from numba.np.arrayobj import populate_array

from arena.engine.layout import player_at, seat_at, seat_of, table_at
from arena.engine.streams import SIGNAL, draw, uniform
from arena.jit.kernels import helper


class ViewType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("View")


VIEW = ViewType()


@register_model(ViewType)
class _ViewModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, cgutils.intp_t)


def _retyped(source: Any, result: Any) -> Any:
    @intrinsic  # type: ignore[untyped-decorator]
    def convert(typing_context: Any, value: Any) -> Any:
        return result(source), lambda context, builder, signature, arguments: arguments[0]

    return convert


def array_caster(element: Any, *, writeable: bool = False) -> Any:
    """A compiled function from an address and a shape to an array that owns no memory."""

    @intrinsic  # type: ignore[untyped-decorator]
    def array_at(typing_context: Any, address: Any, shape: Any) -> Any:
        result = types.Array(element, len(shape), "C", readonly=not writeable)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            array = context.make_array(result)(context, builder)
            sizes = cgutils.unpack_tuple(builder, arguments[1])
            strides = [cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(element)))]
            for size in sizes[:0:-1]:
                strides.insert(0, builder.mul(strides[0], size))
            data = builder.inttoptr(arguments[0], array.data.type)
            populate_array(array, data=data, shape=sizes, strides=strides, itemsize=strides[-1], meminfo=None)
            return array._getvalue()

        return result(types.int64, types.UniTuple(types.int64, len(shape))), generate

    return array_at


view_at, _address = _retyped(types.int64, VIEW), _retyped(VIEW, types.int64)
_ints, _floats, _bools = map(array_caster, (types.int64, types.float64, types.boolean))
_own_floats = array_caster(types.float64, writeable=True)


@helper
def _their_score(seat: Any, player: Any, table: Any) -> Any:
    total = 0.0
    for index in range(table.player_count):
        if index != seat.index:
            total += seat_of(table, index).score
    return total / max(table.player_count - 1, 1)


@helper
def _signal(seat: Any, player: Any, table: Any) -> Any:
    table.chancy = 1
    return uniform(draw(table.key, SIGNAL), table.turn)


@helper
def _stage(address: int, player: Any, table: Any) -> Any:
    rows, columns = player.action_count, player.their_action_count
    return _floats(address + 8 * table.state * rows * columns, (rows, columns))


_ATTRIBUTES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "turn": lambda seat, player, table: table.turn,
    "mine": lambda seat, player, table: _ints(seat.mine_at, (table.turn,)),
    "theirs": lambda seat, player, table: _ints(seat.theirs_at, (table.turn,)),
    "intended": lambda seat, player, table: _ints(seat.intended_at, (table.turn,)),
    "memory": lambda seat, player, table: _own_floats(seat.memory_at, (player.memory_size,)),
    "signal": lambda seat, player, table: _signal(seat, player, table),
    "my_defections": lambda seat, player, table: seat.my_defections,
    "their_defections": lambda seat, player, table: seat.their_defections,
    "my_score": lambda seat, player, table: seat.score,
    "their_score": lambda seat, player, table: _their_score(seat, player, table),
    "moves": lambda seat, player, table: _ints(table.moves_at, (table.turn, table.player_count)),
    "rewards": lambda seat, player, table: _floats(
        table.history_rewards_at, (table.turn, table.player_count)
    ),
    "state": lambda seat, player, table: table.state,
    "states": lambda seat, player, table: _ints(table.states_at, (table.turn,)),
    "done": lambda seat, player, table: table.done != 0,
    "legal": lambda seat, player, table: _bools(
        player.legal_at + table.state * player.action_count, (player.action_count,)
    ),
    "payoffs": lambda seat, player, table: _stage(player.payoffs_at, player, table),
    "their_payoffs": lambda seat, player, table: _stage(player.their_payoffs_at, player, table),
    "horizon": lambda seat, player, table: table.turns if table.turns else -1,
    "seat": lambda seat, player, table: seat.index,
    "player_count": lambda seat, player, table: table.player_count,
    "state_count": lambda seat, player, table: table.state_count,
    "action_count": lambda seat, player, table: player.action_count,
    "their_action_count": lambda seat, player, table: player.their_action_count,
}


def _expose(name: str, read: Callable[[Any, Any, Any], Any]) -> None:
    compiled = helper(read)

    def attribute(view):  # type: ignore[no-untyped-def]  # numba wants the very signature of the lambda below
        seat = seat_at(_address(view))
        return compiled(seat, player_at(seat.player_at), table_at(seat.table_at))

    overload_attribute(ViewType, name, jit_options={"forceinline": True})(lambda view: attribute)


for _name, _read in _ATTRIBUTES.items():
    _expose(_name, _read)


@overload_method(ViewType, "random", jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _random(view: Any) -> Any:
    def random(view: Any) -> Any:
        seat = seat_at(_address(view))
        table_at(seat.table_at).chancy = 1
        seat.own_draws += 1
        return uniform(seat.own_stream, seat.own_draws)

    return random
