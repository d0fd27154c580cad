"""Axelrod-Python's players that rest on its trained numbers or its whole field. They need that package."""

from functools import partial

from arena.engine.base import Strategy
from arena.strategies.declaring import AXELROD_LIBRARY, BORROWED, Family

family = Family(BORROWED)

_CLASSES = """
    AdaptorBrief AdaptorLong DBS Darwin EvolvedANN EvolvedANN5 EvolvedANNNoise05 EvolvedAttention EvolvedFSM4
    EvolvedFSM6 EvolvedFSM16 EvolvedFSM16Noise05 EvolvedHMM5 EvolvedLookerUp1_1_1 EvolvedLookerUp2_2_2 Momentum
    PSOGambler1_1_1 PSOGambler2_2_2 PSOGambler2_2_2_Noise05 PSOGamblerMem1 Predator Raider SolutionB1 SolutionB5
    TF1 TF2 TF3 ZDMem2 MetaMajority MetaMajorityMemoryOne MetaMajorityFiniteMemory MetaMajorityLongMemory
    MetaMinority MetaMixer MetaWinner MetaWinnerDeterministic MetaWinnerEnsemble MetaWinnerMemoryOne
    MetaWinnerFiniteMemory MetaWinnerLongMemory MetaWinnerStochastic NMWEDeterministic NMWEFiniteMemory
    NMWELongMemory NMWEMemoryOne NMWEStochastic NiceMetaWinner NiceMetaWinnerEnsemble
"""


def _borrow(name: str) -> Strategy:
    from arena.strategies.axelrod_adapters.importing import from_axelrod
    from arena.strategies.axelrod_adapters.library import axelrod

    return from_axelrod(getattr(axelrod(), name))


for _name in _CLASSES.split():
    _aliases = ["Evolved ANN 5 Noise 05"] * (_name == "EvolvedANNNoise05")
    family.add(
        _name,
        AXELROD_LIBRARY,
        "Taken from the Axelrod package at run time.",
        partial(_borrow, _name),
        *_aliases,
    )
