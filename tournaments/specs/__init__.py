"""Studies written as TOML files."""
