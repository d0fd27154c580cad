"""The types, functions and operators whose compiled meaning has been compared with Python's.

Whatever is not listed here is refused. `guards` adds the checks that depend on values.
"""

from typing import Any

from numba import types

from arena.jit.flow import require

ARITHMETIC = {"add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift"}
REDUCTIONS = {"sum", "mean", "var", "std"}

_FUNCTIONS = {
    "builtins": "abs bool divmod enumerate float int len list max min pow range round slice sum zip",
    "math": """atan atan2 ceil cos erf erfc exp expm1 fabs floor isfinite isinf isnan log log10 log1p log2 pow sin
        sqrt tan tanh trunc""",
    "numpy": """absolute all amax amin any arange argmax argmin array array_equal asarray bincount ceil clip
        concatenate copy count_nonzero cumsum diff empty empty_like exp flatnonzero floor full isfinite isinf isnan
        log log2 logical_and logical_not logical_or max maximum mean min minimum nonzero ones ones_like sign sort sqrt
        std sum tanh var where zeros zeros_like int64 float64""",
    "array": """all any argmax argmin astype copy count cumsum fill flatten max mean min nonzero ravel reshape std sum
        transpose var""",
    "list": "append clear copy count extend index insert pop reverse",
    "tuple": "index",
}
_VETTED = {(home, name) for home, names in _FUNCTIONS.items() for name in names.split()}
_ARRAY_ATTRIBUTES = {"shape", "size", "ndim", "T", "dtype"}
_NUMBERS = (types.boolean, types.int64, types.float64)


def plain(kind: Any) -> Any:
    """A type without its literal value, or the chance that it is None."""
    return types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)


def is_history(kind: Any) -> bool:
    """Whether an array that numpy did not make behaves like a list of moves."""
    return isinstance(kind, types.Array) and kind.ndim == 1 and kind.dtype == types.int64 and not kind.mutable


def element(kind: Any) -> Any:
    kind = plain(kind)
    return element(kind.dtype) if isinstance(kind, types.Array | types.List | types.UniTuple) else kind


def callee(kind: Any) -> tuple[str, str] | None:
    """The home and name of a library function or method. None for other code, which answers for itself."""
    if isinstance(kind, types.Dispatcher | types.ExceptionClass | types.NamedTupleClass):
        return None
    if isinstance(kind, types.NumberClass):
        return "numpy", str(kind.instance_type)
    key = getattr(kind, "typing_key", None)
    if isinstance(kind, types.BoundFunction):
        homes = {"array": types.Array, "list": types.List, "tuple": types.BaseTuple, "str": types.UnicodeType}
        home = next((name for name, base in homes.items() if isinstance(plain(kind.this), base)), None)
        name = key[1] if isinstance(key, tuple) else getattr(key, "__name__", str(key).rpartition(".")[2])
        return None if home is None else (home, name)
    if key is getattr(require, "_defn", None) or key is require:
        return None
    return str(getattr(key, "__module__", None) or "numpy").partition(".")[0], getattr(
        key, "__name__", str(key)
    )


def fault_of_type(kind: Any) -> str | None:
    kind = element(kind)
    if isinstance(kind, types.Number) and kind not in _NUMBERS:
        return f"uses numbers of type {kind}; int64 and float64 compile"
    if isinstance(kind, types.Set | types.DictType | types.Record | types.EnumMember):
        return "uses a set, a dict, a record or an enum; numbers, tuples and arrays compile"
    return None


def fault_of_attribute(owner: Any, name: str, result: Any) -> str | None:
    is_data = not isinstance(result, types.BoundFunction)
    if is_data and isinstance(plain(owner), types.Array) and name not in _ARRAY_ATTRIBUTES:
        return f"uses .{name}, which does not compile"
    return None


def fault_of_casts(given: list[Any], taken: Any) -> str | None:
    """Numba would quietly cut a float down to an integer, or a number down to a truth value."""
    for source, target in zip(map(plain, given), map(plain, taken), strict=False):
        if source in _NUMBERS and target in _NUMBERS and _NUMBERS.index(source) > _NUMBERS.index(target):
            return "mixes floats, whole numbers and truth values where they cannot mix; convert with int() or float()"
    return None


def fault_of_call(home: str, name: str, kinds: list[Any], named: bool) -> str | None:
    """`kinds` are the types of the positional arguments, and `named` says whether there are others."""
    shown = {"builtins": name, "math": f"math.{name}", "numpy": f"np.{name}"}.get(home, f".{name}")
    if name == "None":
        return "calls a function that it chose while running; call each in its own branch"
    if (home, name) not in _VETTED:
        return f"calls {shown}, which might give another answer if compiled; write it out with a loop"
    agrees = _builtin_agrees if home == "builtins" else _array_function_agrees
    if not agrees(name, kinds, named or len(kinds) > 1):
        return f"calls {shown} in a way that might give another answer if compiled; write it out"
    return None


def _builtin_agrees(name: str, kinds: list[Any], has_more: bool) -> bool:
    arrays = [kind for kind in kinds if isinstance(kind, types.Array)]
    if name in ("min", "max"):
        return all(kind in _NUMBERS for kind in kinds) if has_more else _is_row(kinds[0])
    if name == "sum":
        return not has_more and _is_row(kinds[0])
    if name in ("int", "float", "round", "pow", "divmod"):
        return not arrays and not (name == "round" and has_more)
    return name in ("abs", "bool", "len") or all(array.ndim == 1 for array in arrays)


def _is_row(kind: Any) -> bool:
    return getattr(kind, "dtype", None) in _NUMBERS and getattr(kind, "ndim", 1) == 1


def _array_function_agrees(name: str, kinds: list[Any], has_more: bool) -> bool:
    floats = any(element(kind) == types.float64 for kind in kinds)
    if name in REDUCTIONS:
        if not kinds or not isinstance(kinds[0], types.Array):
            return False
        # Whole numbers add up the same in any order.
        return (name == "sum" and not floats) or (
            not has_more and (kinds[0].ndim == 1 or kinds[0].layout == "C")
        )
    if name == "astype":
        return not floats or "float64" in str(kinds[-1])
    return not (name == "arange" and floats)


def fault_of_operator(name: str, kinds: list[Any], in_place: bool, by_numpy: bool) -> str | None:
    """`by_numpy` says that Python might find numpy's own values among the operands."""
    arrays = [kind for kind in kinds if isinstance(kind, types.Array)]
    sequences = [kind for kind in kinds if isinstance(kind, types.List | types.BaseTuple)]
    all_truths = all(element(kind) == types.boolean for kind in kinds)
    if name == "matmul":
        return "uses @, which might round differently if compiled; write (a * b).sum() or a loop"
    if name == "add" and all(map(is_history, kinds)):
        return "puts + between two histories"
    if name == "invert" and all_truths and not arrays:
        return "applies ~ to a truth value; use `not`"
    if all_truths and name in ARITHMETIC | {"neg", "pos"} and (by_numpy or arrays) and name != "mul":
        return "does arithmetic on numpy's truth values, which are not numbers; wrap each in int()"
    if arrays and by_numpy and (name == "not_" or sequences):
        return "treats a numpy array as a list; use len(), np.array_equal or np.any"
    if arrays and name == "contains" and kinds[0] not in arrays:
        return "looks for an array in a list; compare with == instead"
    if arrays and name in ("pow", "lshift", "rshift"):
        return "applies a power or a shift to a whole array; multiply, or write the loop"
    if in_place and kinds[0] in arrays:
        return fault_of_casts([types.float64 if name == "truediv" else element(kinds[1])], [kinds[0].dtype])
    return None


def fault_of_index(owner: Any, index: Any) -> str | None:
    parts = [plain(part) for part in index] if isinstance(index, types.BaseTuple) else [index]
    simple = all(isinstance(part, types.Integer | types.SliceType) for part in parts)
    if simple or (index == types.boolean and not isinstance(owner, types.Array)) or is_mask(owner, index):
        return None
    return "has an index that is not a whole number or a slice; wrap it in int(), or write the loop"


def is_mask(owner: Any, index: Any) -> bool:
    both_flat = all(isinstance(kind, types.Array) and kind.ndim == 1 for kind in (owner, index))
    return both_flat and index.dtype == types.boolean
