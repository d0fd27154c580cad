"""The one look of all figures."""

from typing import Any

from cycler import cycler

# Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
INK, GREY, PALE = "#222222", "#777777", "#E6E6E6"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK, YELLOW)

STYLE: dict[Any, Any] = {
    "figure.figsize": (6.4, 4.8),
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "grid.color": PALE,
    "image.cmap": "viridis",
    "legend.frameon": False,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    # Labels come from users, whose dollar signs are not mathematics.
    "text.parse_math": False,
}
