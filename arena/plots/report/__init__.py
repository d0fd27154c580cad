"""A tournament as one HTML page that needs no other file."""
