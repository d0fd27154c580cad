"""The simplex method in integers, by fraction-free pivoting (Edmonds 1967)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from arena.solvers.rational import Matrix


@dataclass(slots=True)
class Tableau:
    """A basis of {x >= 0 : A x <= b}.

    Variables have labels: first those of x, then the slack of each constraint. Row i says
    `scale * basic[i] + sum(rows[i][j] * nonbasic[j]) = rows[i][-1]`. A row after the constraints is
    an objective.
    """

    rows: Matrix
    basic: list[int]
    nonbasic: list[int]
    scale: int = 1

    @classmethod
    def at_origin(cls, constraints: Sequence[list[int]]) -> Self:
        """Each constraint is a row of A followed by its bound."""
        size = len(constraints[0]) - 1
        return cls(list(constraints), list(range(size, size + len(constraints))), list(range(size)))

    def pivot(self, row: int, column: int) -> None:
        """Exchange the basic variable of `row` for the nonbasic variable of `column`."""
        rows, scale = self.rows, self.scale
        sign = 1 if rows[row][column] > 0 else -1
        lead = [sign * entry for entry in rows[row]]
        pivot = lead[column]
        for index, old in enumerate(rows):
            if index != row:
                factor = old[column]
                new = rows[index] = [
                    (pivot * a - factor * b) // scale for a, b in zip(old, lead, strict=False)
                ]
                new[column] = -sign * factor
        lead[column] = sign * scale
        rows[row], self.scale = lead, pivot
        self.basic[row], self.nonbasic[column] = self.nonbasic[column], self.basic[row]

    def exchange(self, entering: Iterable[int], leaving: Sequence[int]) -> None:
        """Bring each label of `entering` into the basis for the first possible label of `leaving`."""
        spare = [self.basic.index(label) for label in leaving]
        for label in entering:
            column = self.nonbasic.index(label)
            row = next((row for row in spare if self.rows[row][column]), None)
            if row is not None:
                spare.remove(row)
                self.pivot(row, column)

    def fix_at_zero(self, labels: Sequence[int]) -> bool:
        """Remove basic variables for good, making their constraints equations. False if those conflict."""
        self.exchange(self.nonbasic[:], labels)
        if any(row[-1] for label, row in zip(self.basic, self.rows, strict=True) if label in labels):
            return False
        columns = [column for column, label in enumerate(self.nonbasic) if label not in labels]
        self.nonbasic = [self.nonbasic[column] for column in columns]
        columns.append(-1)
        kept = [row for label, row in zip(self.basic, self.rows, strict=True) if label not in labels]
        self.rows = [[row[column] for column in columns] for row in kept]
        self.basic = [label for label in self.basic if label not in labels]
        return True

    def values(self, count: int) -> list[int]:
        """The variables with the first `count` labels, times `scale`."""
        values = [0] * count
        for label, row in zip(self.basic, self.rows, strict=False):
            if label < count:
                values[label] = row[-1]
        return values

    def blocking_row(self, column: int, order: Sequence[int]) -> int | None:
        """The row that first reaches zero as `column` grows, or None if none does.

        Ties are broken lexicographically, as if the variables with the labels in `order`, which were
        all basic at the start, had been raised by ever smaller amounts.
        """
        rows, best, bound, rate = self.rows, None, 1, 0
        for index in range(len(self.basic)):
            row = rows[index]
            if row[column] > 0:
                lead = bound * row[column] - row[-1] * rate
                if lead > 0 or (not lead and best is not None and self._sooner(index, best, column, order)):
                    best, bound, rate = index, row[-1], row[column]
        return best

    def _sooner(self, one: int, other: int, column: int, order: Sequence[int]) -> bool:
        first, second = self.rows[one], self.rows[other]
        for label in order:
            if label in (self.basic[one], self.basic[other]):
                return label == self.basic[other]
            if label in self.nonbasic:
                at = self.nonbasic.index(label)
                if lead := second[at] * first[column] - first[at] * second[column]:
                    return lead > 0
        raise AssertionError("the rows of a basis are independent")

    def make_feasible(self) -> bool:
        """Pivot until no variable is negative, by the dual simplex method. False if that cannot be."""
        count = len(self.basic)
        costs = self.rows[-1] if len(self.rows) > count else [1] * (len(self.nonbasic) + 1)
        # These costs only steer. They are made non-negative, and jogged apart so that pivots make progress.
        jog = max(map(abs, costs)) // 10**9 + 1
        self.rows.append([max(cost, 0) + jog * (1000 + column**3 % 997) for column, cost in enumerate(costs)])
        stalled = False
        while short := [row for row in range(count) if self.rows[row][-1] < 0]:
            # Bland's rule, which cannot cycle, takes over while there is no progress.
            row = min(short, key=self.basic.__getitem__ if stalled else lambda row: self.rows[row][-1])
            entries, costs, best = self.rows[row], self.rows[-1], None
            for column in sorted(range(len(self.nonbasic)), key=self.nonbasic.__getitem__):
                if entries[column] < 0 and (
                    best is None or costs[column] * entries[best] > costs[best] * entries[column]
                ):
                    best = column
            if best is None:
                break
            stalled = not costs[best]
            self.pivot(row, best)
        self.rows.pop()
        return not short

    def maximise(self) -> bool:
        """Pivot from a feasible basis to one that is best for the last row. False if it is unbounded."""
        order = self.basic[:]
        while (least := min(self.rows[-1][:-1])) < 0:
            column = self.rows[-1].index(least)
            row = self.blocking_row(column, order)
            if row is None:
                return False
            self.pivot(row, column)
        return True
