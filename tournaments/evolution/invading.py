"""Who invades whom, and where a population spends its time when mutants are rare."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from arena.core.arrays import Floats
from arena.core.display import as_text
from arena.tournaments.evolution import chains

# A mutant is favoured if its log chance beats a neutral one's by more than rounding could.
_NEUTRAL = 1e-9


@dataclass(frozen=True, repr=False, eq=False)
class Invasions:
    """Exact fixation between all pairs. `log_fixation` is [mutant, resident], with 1 / size on the diagonal."""

    names: tuple[str, ...]
    log_fixation: Floats
    size: int
    method: str

    @cached_property
    def fixation(self) -> pd.DataFrame:
        """The chance that one mutant (row) takes over a population of residents (column)."""
        rows, columns = (pd.Index(self.names, name=name) for name in ("mutant", "resident"))
        return pd.DataFrame(np.exp(self.log_fixation), rows, columns)

    @cached_property
    def stationary(self) -> pd.Series[float]:
        """Each strategy's share of the time if every mutant's fate is settled before the next appears."""
        masses = chains.stationary(self.log_fixation.T)
        return pd.Series(masses, pd.Index(self.names, name="strategy"), name="share")

    @cached_property
    def graph(self) -> Any:
        """A networkx DiGraph with an edge from each resident to each mutant that does no worse than drift.

        Nodes have `share`. Edges have `fixation`, `advantage` (that times the size) and `neutral`.
        """
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from((name, {"share": share}) for name, share in self.stationary.items())
        leads = self.log_fixation.T + np.log(self.size)
        for resident, mutant in np.argwhere((leads > -_NEUTRAL) & ~np.eye(len(leads), dtype=bool)):
            advantage, neutral = (
                float(np.exp(leads[resident, mutant])),
                bool(leads[resident, mutant] < _NEUTRAL),
            )
            ends = self.names[resident], self.names[mutant]
            graph.add_edge(*ends, fixation=advantage / self.size, advantage=advantage, neutral=neutral)
        return graph

    def __repr__(self) -> str:
        ranked = self.stationary.sort_values(ascending=False, kind="stable")
        return as_text(self.method, "Share of the time when mutants are rare:", ranked.to_frame())
