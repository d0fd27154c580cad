"""The one look of all figures."""

from typing import Any

from cycler import cycler

# Okabe and Ito's palette, which stays distinct under colour blindness, less its yellow, too faint for a line.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY = "#CC79A7", "#56B4E9"
INK, GREY, PALE = "#222222", "#777777", "#E6E6E6"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK)
DASHES: tuple[Any, ...] = ("-", "--", ":", "-.")
MARKERS = "osD^vP"

STYLE: dict[Any, Any] = {
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "font.size": 10,
    "axes.titlesize": "medium",
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 7),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "grid.color": PALE,
    "image.cmap": "viridis",
    "legend.frameon": False,
    "legend.fontsize": "small",
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    # Labels come from users, whose dollar signs are not mathematics.
    "text.parse_math": False,
}
