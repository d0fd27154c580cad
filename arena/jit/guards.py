"""Numba's last step, from typed code to machine code, with a check wherever it could part from Python.

Integers stay within 2**53, indices within bounds, and floats finite where Python would raise.
A failed check raises; what cannot be checked is refused.
"""

from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, compiler_machinery, ir, lowering, typed_passes
from numba.np import arrayobj

from arena.jit import stand_ins, vetted
from arena.jit.refusals import LARGEST_INTEGER, RefusalError
from arena.jit.vetted import plain

_INT, _FLOAT = types.int64, types.float64
_TO_INTEGER = {"int", "round", "floor", "ceil", "trunc", "int64"}


class _GuardedLower(lowering.Lower):  # type: ignore[misc]
    def lower_inst(self, step: Any) -> None:
        if isinstance(step, ir.Assign):
            self._refuse(vetted.fault_of_type(self.typeof(step.target.name)))
        elif isinstance(step, ir.SetItem | ir.StaticSetItem):
            self._check_store(step)
        super().lower_inst(step)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        variables = (target, index, value)
        owner, part, source = kinds = [self._kind(each) for each in variables]
        rows = all(isinstance(kind, types.Array) and kind.ndim == 1 for kind in (owner, source))
        if rows and isinstance(part, types.SliceType):
            values = [self._load(each) for each in variables]
            return self.context.compile_internal(
                self.builder, stand_ins.copy_into, types.void(*kinds), values
            )
        if vetted.is_mask(owner, part) and isinstance(source, types.Array):
            self._refuse("assigns an array through a mask; write the loop")
        return super().lower_setitem(target, index, value, signature)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        step = expression.op
        if step == "getattr":
            self._refuse(vetted.fault_of_attribute(self._kind(expression.value), expression.attr, result))
        elif step == "unary":
            self._vet_operator(expression, expression.fn.__name__, [expression.value])
        elif step in ("getitem", "static_getitem"):
            self._check_index(
                expression.value, expression.index if step == "getitem" else expression.index_var
            )
        value = super().lower_expr(result, expression)
        if step in ("getitem", "static_getitem", "pair_first", "exhaust_iter") and self._may_be_large(
            expression.value
        ):
            self._check_integers(value, result)
        return value

    def lower_binop(self, result: Any, expression: Any, function: Any) -> Any:
        name = (expression.immutable_fn if expression.op == "inplace_binop" else function).__name__
        sides = [expression.lhs, expression.rhs]
        self._vet_operator(expression, name, sides)
        kinds = [self._kind(side) for side in sides]
        if name in vetted.ARITHMETIC and all(
            isinstance(kind, types.Number | types.Boolean) for kind in kinds
        ):
            return self._arithmetic(
                name,
                sides,
                result,
                lambda: super(_GuardedLower, self).lower_binop(result, expression, function),
            )
        if expression.op == "inplace_binop" and all(isinstance(kind, types.Array) for kind in kinds):
            # Numpy works from a copy if the two overlap.
            extents = [self._extent(side) for side in sides]
            self._raise_if(arrayobj.extents_may_overlap(self.context, self.builder, *extents[0], *extents[1]))
        return super().lower_binop(result, expression, function)

    def lower_call(self, result: Any, expression: Any) -> Any:
        function = self.typeof(expression.func.name)
        called = vetted.callee(function)
        if called is None:
            value = super().lower_call(result, expression)
        else:
            value = self._library_call(*called, result, expression)
        self._check_integers(value, result)
        return value

    def _library_call(self, home: str, name: str, result: Any, expression: Any) -> Any:
        function, signature = self.typeof(expression.func.name), self.fndesc.calltypes[expression]
        given = list(expression.args)
        if name not in ("bool", "int", "int64"):
            self._refuse(vetted.fault_of_casts([self._kind(each) for each in given], signature.args))
        if isinstance(function, types.BoundFunction):
            given.insert(0, expression.func)
        kinds = [self._kind(each) for each in given]
        self._refuse(vetted.fault_of_call(home, name, kinds, bool(expression.kws or expression.vararg)))
        if home == "array" and name == "count" and self._by_numpy(given[0]):
            self._refuse("calls .count on a numpy array; use np.count_nonzero")
        if name == "pow":
            if len(given) != 2:
                self._refuse("calls pow with a modulus; write the loop")
            return self._arithmetic("pow", given, result, None)
        if name in vetted.REDUCTIONS and (value := self._reduction(home, name, given[0])) is not None:
            return self.context.cast(self.builder, value, signature.return_type, result)
        if name == "bool" and isinstance(kinds[0], types.Array):
            return self._truth(given[0])
        for argument, kind in zip(given, kinds, strict=True):
            if kind == _FLOAT and name in _TO_INTEGER:
                self._check_small(self._load(argument))
            elif home == "builtins" and name in ("min", "max") and vetted.element(kind) == _FLOAT:
                self._check_not_nan(argument)
        value = super().lower_call(result, expression)
        if home == "math" and signature.return_type == _FLOAT:
            self._check_finite(self.context.cast(self.builder, value, result, _FLOAT))
        return value

    def _arithmetic(self, name: str, sides: list[Any], result: Any, usual: Any) -> Any:
        builder = self.builder
        kind = _FLOAT if plain(result) == _FLOAT else _INT
        left, right = (self._load(side, kind) for side in sides)
        if kind == _FLOAT:
            value = (
                self._float_power(left, right)
                if name == "pow"
                else self.context.cast(builder, usual(), result, kind)
            )
            if name in ("add", "sub", "mul", "pow"):
                self._check_not_outgrown(left, right, value)
        elif name in ("add", "sub"):
            value = getattr(builder, name)(left, right)
        elif name == "mul":
            value = self._product(left, right)
        elif name == "pow":
            self._raise_if(builder.icmp_signed("<", right, right.type(0)))
            self._check_small(
                self._float_power(*(builder.sitofp(side, llvm.DoubleType()) for side in (left, right)))
            )
            value = self.context.compile_internal(builder, _whole_power, _INT(_INT, _INT), [left, right])
        elif name in ("lshift", "rshift"):
            self._raise_if(builder.icmp_unsigned(">", right, right.type(62)))
            value = (
                builder.ashr(left, right)
                if name == "rshift"
                else self._product(left, builder.shl(left.type(1), right))
            )
        else:
            return usual()
        self._check_integers(value, kind)
        return self.context.cast(builder, value, kind, result)

    def _product(self, left: Any, right: Any) -> Any:
        pair = self.builder.smul_with_overflow(left, right)
        self._raise_if(self.builder.extract_value(pair, 1))
        return self.builder.extract_value(pair, 0)

    def _float_power(self, base: Any, exponent: Any) -> Any:
        """C's own `pow`, as in Python. Numba and LLVM would multiply instead, and round differently."""
        power = cgutils.get_or_insert_function(
            self.builder.module, llvm.FunctionType(base.type, [base.type] * 2), "pow"
        )
        power.attributes.add("nobuiltin")
        value = self.builder.call(power, [base, exponent])
        self._check_finite(value)
        return value

    def _reduction(self, home: str, name: str, items: Any) -> Any:
        kind, value = self._kind(items), self._load(items)
        is_float = vetted.element(kind) == _FLOAT
        if home == "builtins":
            twin, result = (stand_ins.float_sum, _FLOAT) if is_float else (stand_ins.integer_sum, _INT)
            return self.context.compile_internal(self.builder, twin, result(kind), [value])
        if name == "sum" and not is_float:
            return None
        twin = (
            stand_ins.integer_mean if name == "mean" and not is_float else getattr(stand_ins, f"array_{name}")
        )
        if kind.ndim == 1:
            return self.context.compile_internal(self.builder, twin, _FLOAT(kind), [value])
        flat = kind.copy(ndim=1)
        value = self.context.compile_internal(
            self.builder, lambda array: array.reshape(array.size), flat(kind), [value]
        )
        total = self.context.compile_internal(self.builder, twin, _FLOAT(flat), [value])
        self.decref(flat, value)
        return total

    def _truth(self, array: Any) -> Any:
        """A history is true if it has moves, like a list. Any other array needs one element."""
        kind, size = self._kind(array), self._array(array).nitems
        if vetted.is_history(kind) and not self._by_numpy(array):
            return self.builder.icmp_signed("!=", size, size.type(0))
        if kind.dtype == _INT:
            self._refuse("tests an array of numbers for truth; use len() or np.any")
        self._raise_if(self.builder.icmp_signed("!=", size, size.type(1)))
        first = arrayobj.load_item(self.context, self.builder, kind, self._array(array).data)
        return self.context.cast(self.builder, first, kind.dtype, types.boolean)

    def _vet_operator(self, expression: Any, name: str, operands: list[Any]) -> None:
        kinds = [self._kind(operand) for operand in operands]
        in_place, by_numpy = expression.op == "inplace_binop", any(map(self._by_numpy, operands))
        self._refuse(vetted.fault_of_operator(name, kinds, in_place, by_numpy))
        if name != "not_":
            self._refuse(vetted.fault_of_casts(kinds, self.fndesc.calltypes[expression].args))

    def _check_index(self, owner: Any, index: Any) -> None:
        if index is None:
            return
        kind, index_kind = self._kind(owner), self._kind(index)
        self._refuse(vetted.fault_of_index(kind, index_kind))
        if vetted.is_mask(kind, index_kind):
            self._raise_if(
                self.builder.icmp_signed("!=", self._array(owner).nitems, self._array(index).nitems)
            )
        elif isinstance(kind, types.List) and not isinstance(index_kind, types.SliceType):
            size = self.context.get_function(len, _INT(kind))(self.builder, [self._load(owner)])
            # As an unsigned number, index + size is below 2 * size just if the index is in range.
            shifted = self.builder.add(self._load(index, _INT), size)
            self._raise_if(self.builder.icmp_unsigned(">=", shifted, self.builder.add(size, size)))

    def _check_store(self, step: Any) -> None:
        self._check_index(step.target, step.index if isinstance(step, ir.SetItem) else step.index_var)
        owner, value = self._kind(step.target), self._kind(step.value)
        if isinstance(owner, types.Array) and owner.dtype == _INT and value == _FLOAT:
            self._check_small(self._load(step.value))
        else:
            self._refuse(vetted.fault_of_casts([vetted.element(value)], [vetted.element(owner)]))

    def _check_integers(self, value: Any, kind: Any) -> None:
        if kind == _INT:
            shifted = self.builder.add(value, value.type(LARGEST_INTEGER))
            self._raise_if(self.builder.icmp_unsigned(">", shifted, value.type(2 * LARGEST_INTEGER)))
        elif isinstance(kind, types.BaseTuple):
            for place, part in enumerate(kind):
                self._check_integers(self.builder.extract_value(value, place), part)

    def _check_not_outgrown(self, left: Any, right: Any, value: Any) -> None:
        """Numba makes a float of a variable that is sometimes one. As an integer, it would now be exact."""
        builder = self.builder
        with builder.if_then(builder.not_(self._is_below(value, LARGEST_INTEGER)), likely=False):
            whole = [
                builder.and_(
                    self._is_below(side, LARGEST_INTEGER + 2),
                    builder.fcmp_ordered("==", side, self._intrinsic("floor", side)),
                )
                for side in (left, right)
            ]
            self._raise_if(builder.and_(*whole))

    def _check_not_nan(self, argument: Any) -> None:
        kind, value = self._kind(argument), self._load(argument)
        if kind == _FLOAT:
            self._raise_if(self.builder.fcmp_unordered("uno", value, value))
        else:
            self.context.compile_internal(self.builder, stand_ins.refuse_nan, types.void(kind), [value])

    def _check_small(self, value: Any) -> None:
        self._raise_if(self.builder.not_(self._is_below(value, LARGEST_INTEGER)))

    def _check_finite(self, value: Any) -> None:
        self._raise_if(self.builder.not_(self._is_below(value, float("inf"))))

    def _is_below(self, value: Any, bound: float) -> Any:
        return self.builder.fcmp_ordered("<", self._intrinsic("fabs", value), value.type(float(bound)))

    def _intrinsic(self, name: str, value: Any) -> Any:
        return self.builder.call(self.builder.module.declare_intrinsic(f"llvm.{name}", [value.type]), [value])

    def _raise_if(self, condition: Any) -> None:
        with self.builder.if_then(condition, likely=False):
            self.context.call_conv.return_user_exc(self.builder, ArithmeticError, ())

    def _refuse(self, fault: str | None) -> None:
        if fault:
            raise RefusalError.at(self.loc.filename, self.loc.line, fault)

    def _kind(self, variable: Any) -> Any:
        kind = self.typeof(variable.name)
        return plain(kind.this if isinstance(kind, types.BoundFunction) else kind)

    def _load(self, variable: Any, kind: Any = None) -> Any:
        held = self.typeof(variable.name)
        held = held.this if isinstance(held, types.BoundFunction) else held
        return self.context.cast(
            self.builder, self.loadvar(variable.name), held, kind or self._kind(variable)
        )

    def _array(self, variable: Any) -> Any:
        return self.context.make_array(self._kind(variable))(self.context, self.builder, self._load(variable))

    def _extent(self, variable: Any) -> Any:
        array = self._array(variable)
        shape, strides = (cgutils.unpack_tuple(self.builder, part) for part in (array.shape, array.strides))
        return arrayobj.get_array_memory_extents(
            self.context, self.builder, self._kind(variable), array, shape, strides, array.data
        )

    def _by_numpy(self, variable: Any) -> bool:
        # Later passes tell the assignments of a variable apart by a dot and a number.
        names = self.metadata["made_by_numpy"]
        return variable.name in names or variable.name.rpartition(".")[0] in names

    def _may_be_large(self, source: Any) -> bool:
        """A history holds small numbers, and loops over it run faster unchecked."""
        return not vetted.is_history(self._kind(source)) or self._by_numpy(source)


def _whole_power(base: int, exponent: int) -> int:
    result = 1
    for _ in range(exponent if abs(base) > 1 else min(exponent, 2 + exponent % 2)):
        result *= base
    return result


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class GuardedLowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "arena_guarded_lowering"
    lowering_class = _GuardedLower
