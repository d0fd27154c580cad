from .induction import backward_induction as backward_induction
from .reduction import strategic_form as strategic_form
from .sequences import sequence_form as sequence_form
from .solution import TreeSolution as TreeSolution
