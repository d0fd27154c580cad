"""How the matches of a schedule get played: in pieces, on threads, in processes or on a cluster."""
