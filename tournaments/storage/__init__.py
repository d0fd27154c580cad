"""Tournaments in a folder: saved as they are played, resumed, extended and loaded."""
