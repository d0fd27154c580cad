"""The marginal likelihood of a table of chances that is not known."""

from scipy.special import gammaln

from arena.core.arrays import Floats


def log_evidence(counts: Floats, prior: float) -> float:
    """The log chance of a sequence with these `counts[row, outcome]`, each row being Dirichlet(prior)."""
    total = prior * counts.shape[1]
    cells = gammaln(counts + prior) - gammaln(prior)
    return float(cells.sum() + (gammaln(total) - gammaln(counts.sum(axis=1) + total)).sum())
