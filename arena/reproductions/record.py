"""What a reproduction reports."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from arena.core.display import as_html, as_text
from arena.core.exact import spell

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Basis = Literal["source", "computed", "recalled"]

BASES: dict[Basis, str] = {
    "source": "stated in the paper, or in a text that reports it",
    "computed": "worked out independently from the paper's set-up; not a figure of the paper",
    "recalled": "attributed to the paper from memory, and not checked against its text",
}


@dataclass(frozen=True)
class Check:
    """`ok` judges the claim that `what` states. `basis` says where `published` comes from; see `BASES`."""

    what: str
    published: object
    measured: object
    ok: bool
    basis: Basis

    @classmethod
    def near(cls, what: str, published: float, measured: float, tolerance: float, basis: Basis) -> Check:
        within = bool(abs(measured - published) <= tolerance)
        return cls(f"{what}, to within {tolerance:g}", published, float(measured), within, basis)


@dataclass(frozen=True, repr=False)
class Reproduction:
    """The outcome of one rerun.

    Attributes:
        source: the citation.
        draw: draws the figure on the given axes.
        failures: what is known not to replicate, a sentence each.
        changes: what was done otherwise than in the paper, or had to be chosen.
    """

    source: str
    checks: tuple[Check, ...]
    draw: Callable[[Axes], object]
    failures: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()

    @property
    def departures(self) -> tuple[str, ...]:
        return (*(f"Not replicated: {failure}" for failure in self.failures), *self.changes)

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    @property
    def verdict(self) -> str:
        failed = sum(not check.ok for check in self.checks)
        if failed:
            return f"does not replicate: {failed} of {len(self.checks)} checks fail"
        if self.failures:
            return "replicates in part: every check holds, but a published result is not replicated"
        return "replicates: every check holds"

    @property
    def table(self) -> pd.DataFrame:
        """A row for each check, in words."""
        import pandas as pd

        rows = [
            (
                check.what,
                _shown(check.published),
                check.basis,
                _shown(check.measured),
                "yes" if check.ok else "NO",
            )
            for check in self.checks
        ]
        return pd.DataFrame(rows, columns=["claim", "reference", "basis", "measured", "holds"])

    @property
    def remarks(self) -> list[str]:
        """What each basis in the table means, the departures, and the verdict."""
        bases = dict.fromkeys(check.basis for check in self.checks)
        return [
            "\n".join(f"{basis}: {BASES[basis]}." for basis in bases),
            *self.departures,
            f"Verdict: {self.verdict}.",
        ]

    def __repr__(self) -> str:
        return as_text(self.source, self.table, *self.remarks)

    def _repr_html_(self) -> str:
        return as_html(self.source, self.table, *self.remarks)


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_shown, value))})"
    return spell(value) if isinstance(value, float | Fraction) else str(value)
