from .result import TournamentResult as TournamentResult
from .specs.reading import read_spec as read_spec
from .specs.writing import spec_text as spec_text
from .sweep import Sweep as Sweep
from .sweep_result import SweepResult as SweepResult
from .tournament import Tournament as Tournament
