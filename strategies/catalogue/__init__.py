"""The built-in strategies, a module for each family."""

# A look-up stops at the first module that has the name, and these are asked for most.
from arena.strategies.catalogue import classic as classic
