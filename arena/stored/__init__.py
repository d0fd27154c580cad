"""Opens what `--out` has stored."""
