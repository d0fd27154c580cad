"""The catalogue of named games."""

from arena.core.catalogue import Catalogue, import_each_module

GAMES = Catalogue("game", lambda: import_each_module("arena.games.named"))
