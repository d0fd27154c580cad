"""To and from the Axelrod-Python library, which is imported only when one of these is called."""
