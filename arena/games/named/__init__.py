"""The named games. Each module here registers its own with `GAMES`."""
