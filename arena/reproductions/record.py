"""What a reproduction reports."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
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
    def near(cls, what: str, published: float, measured: float, tolerance: float, basis: Basis) -> "Check":
        within = bool(abs(measured - published) <= tolerance)
        return cls(f"{what}, to within {tolerance:g}", published, float(measured), within, basis)


@dataclass(frozen=True)
class Reproduction:
    """The outcome of one rerun.

    Attributes:
        source: the citation.
        draw: draws the figure on the given axes.
        departures: what is known not to replicate, or was done differently, a sentence each.
    """

    source: str
    checks: tuple[Check, ...]
    draw: Callable[["Axes"], object]
    departures: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    @property
    def verdict(self) -> str:
        failed = sum(not check.ok for check in self.checks)
        if failed:
            return f"does not replicate: {failed} of {len(self.checks)} checks fail"
        return "every check holds" + ", with the departures listed" * bool(self.departures)
