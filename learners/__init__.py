"""Learning methods, and the agents made of them."""
