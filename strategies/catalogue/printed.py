"""Axelrod prints a player with its parameters. With the default ones, that text is a name here too."""

from arena.engine.registry import STRATEGIES

_PRINTED = """
    Adaptive Tit For Tat: 0.5 | Alexei: (D,) | BackStabber: (D, D) | Bush Mosteller: 0.5, 0.5, 3.0, 0.5
    DBS: 0.75, 3, 4, 3, 5 | DoubleCrosser: (D, D) | EugineNier: (D,) | First by Davis: 10
    First by Feld: 1.0, 0.5, 200 | First by Graaskamp: 0.05 | First by Joss: 0.9
    First by Stein and Rapoport: 0.05: (D, D) | First by Tideman and Chieruzzi: (D, D)
    Forgetful Fool Me Once: 0.05 | GTFT: 0.33 | General Soft Grudger: n=1,d=4,c=2
    Gradual Killer: (D, D, D, D, D, C, C) | Grumpy: Nice, 10, -10 | Limited Retaliate: 0.1, 20
    Limited Retaliate 2: 0.08, 15 | Limited Retaliate 3: 0.05, 20 | Michaelos: (D,)
    Memory Decay: 0.1, 0.03, -2, 1, Tit For Tat, 15 | N Tit(s) For M Tat(s): 3, 2 | Naive Prober: 0.1
    Momentum: 1.0, Alpha: 0.9914655399877477, Threshold: 0.9676595613724907 | Omega TFT: 3, 8
    Random: 0.5 | Random Tit for Tat: 0.5 | Remorseful Prober: 0.1 | Retaliate: 0.1 | Retaliate 2: 0.08
    Retaliate 3: 0.05 | Soft Joss: 0.9 | Stalker: (D,) | Stochastic WSLS: 0.05 | Win-Shift Lose-Stay: D
    ZD-Extort-2: 0.1111111111111111, 0.5 | ZD-Extort-2 v2: 0.125, 0.5, 1 | ZD-Extortion: 0.2, 0.1, 1
    ZD-Extort3: 0.11538461538461539, 0.3333333333333333, 1 | ZD-Extort-4: 0.23529411764705882, 0.25, 1
    ZD-GTFT-2: 0.25, 0.5 | ZD-GEN-2: 0.125, 0.5, 3 | ZD-Mischief: 0.1, 0.0, 1 | ZD-SET-2: 0.25, 0.0, 2
"""

for _text in _PRINTED.strip().replace("\n", "|").split("|"):
    STRATEGIES.respell(_text, _text.partition(":")[0])

STRATEGIES.respell("Soft Go By Majority", "GoByMajority")
for _depth in (5, 10, 20, 40):
    STRATEGIES.respell(f"Soft Go By Majority: {_depth}", f"GoByMajority{_depth}")
    STRATEGIES.respell(f"Hard Go By Majority: {_depth}", f"HardGoByMajority{_depth}")
