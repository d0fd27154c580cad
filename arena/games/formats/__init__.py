"""Game files. The module `xyz` reads files that end in `.xyz`, through its function `read`."""
