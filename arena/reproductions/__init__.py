"""Published results, rerun on the public API and set beside the published figures."""
