"""The value of a Markov chain with rewards, in floats or in flint's rationals, by the type of its arrays."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import flint
import numpy as np

from arena.core.arrays import Array, Bools, Ints
from arena.core.errors import SolverError

_DENSE = 150
_LONGEST_BITS = 10_000


def rationals(values: Any) -> Array:
    """Fractions or integers as an array of `fmpq`, which is many times quicker."""
    given = np.asarray(values, dtype=object)
    cells = [flint.fmpq(*Fraction(value).as_integer_ratio()) for value in given.flat]
    return np.array(cells, dtype=object).reshape(given.shape)


def plain_number(value: Any, exact: bool) -> Fraction | float:
    """A Fraction if it is exact and of a length that Python will print, else a float."""
    if not isinstance(value, flint.fmpq):
        return float(value)
    fraction = Fraction(int(value.p), int(value.q))
    return fraction if exact and value.height_bits() <= _LONGEST_BITS else float(fraction)


@dataclass(frozen=True)
class Sparse:
    """A square matrix as its entries. Those in one place add up."""

    size: int
    rows: Ints
    columns: Ints
    values: Array

    def __matmul__(self, vector: Array) -> Array:
        product = np.zeros(self.size, self.values.dtype)
        np.add.at(product, self.rows, self.values * vector[self.columns])
        return product

    def within(self, kept: Bools) -> Sparse:
        inside, numbers = kept[self.rows] & kept[self.columns], np.cumsum(kept) - 1
        return Sparse(
            int(kept.sum()), numbers[self.rows[inside]], numbers[self.columns[inside]], self.values[inside]
        )

    def plus(self, rows: Ints, columns: Ints) -> Sparse:
        """With one added at each of these places."""
        values = np.r_[self.values, np.ones(len(rows), self.values.dtype)]
        return Sparse(self.size, np.r_[self.rows, rows], np.r_[self.columns, columns], values)

    def from_identity(self, factor: Any = 1) -> Sparse:
        """The identity less `factor` times this."""
        diagonal = np.arange(self.size)
        return Sparse(self.size, self.rows, self.columns, self.values * -factor).plus(diagonal, diagonal)

    def in_flint(self) -> Any:
        matrix = flint.fmpq_mat(self.size, self.size)
        for row, column, value in zip(self.rows.tolist(), self.columns.tolist(), self.values, strict=True):
            matrix[row, column] += value
        return matrix

    def solve(self, right: Array) -> Array:
        if self.values.dtype == object:
            return np.array(
                self.in_flint().solve(flint.fmpq_mat(self.size, 1, right.tolist())).entries(), dtype=object
            )
        try:
            return self._solve_in_floats(right)
        except np.linalg.LinAlgError, RuntimeError:
            raise SolverError(
                "floating point cannot solve these machines; give exact=True, more noise or a lower discount"
            ) from None

    def _solve_in_floats(self, right: Array) -> Array:
        if self.size <= _DENSE:
            dense = np.bincount(self.rows * self.size + self.columns, self.values, self.size**2)
            return np.linalg.solve(dense.reshape(self.size, self.size), right)
        from scipy.sparse import csr_array

        from arena.solvers.sparse_systems import solve_sparse

        return solve_sparse(
            csr_array((self.values, (self.rows, self.columns)), (self.size, self.size)), right
        )


def recurrent_classes(size: int, rows: Ints, columns: Ints) -> Ints:
    """For each node of a graph, the lowest node of its closed class, or -1 if it is transient."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    _, labels = connected_components(
        csr_array((np.ones(len(rows)), (rows, columns)), (size, size)), connection="strong"
    )
    lowest = np.unique(labels, return_index=True)[1]
    lowest[labels[rows][labels[rows] != labels[columns]]] = -1
    classes: Ints = lowest[labels]
    return classes


def gain_and_bias(steps: Sparse, rewards: Array) -> tuple[Array, Array]:
    """The long-run average from each node, and the total earned beyond it (Puterman 1994, section 9.2).

    The bias is zero at the lowest node of each closed class, whose unknown is the class's gain instead.
    """
    homes = recurrent_classes(steps.size, steps.rows, steps.columns)
    closed, system = homes >= 0, steps.from_identity()
    free = homes[system.columns] != system.columns
    bordered = Sparse(steps.size, system.rows[free], system.columns[free], system.values[free])
    gain, bias = rewards * 0, rewards * 0
    bias[closed] = bordered.plus(np.flatnonzero(closed), homes[closed]).within(closed).solve(rewards[closed])
    gain[closed] = bias[homes[closed]]
    bias[homes[closed]] *= 0
    if not closed.all():
        passing = system.within(~closed)
        one_gain = (gain[closed] == gain[closed][0]).all()
        gain[~closed] = gain[closed][0] if one_gain else passing.solve((steps @ gain)[~closed])
        bias[~closed] = passing.solve((rewards - gain + steps @ bias)[~closed])
    return gain, bias
