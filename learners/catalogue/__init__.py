"""The named learning agents. Every module here is found by file name, and must import quickly."""
