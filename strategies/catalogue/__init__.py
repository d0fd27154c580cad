"""The built-in strategies, a module for each family."""
