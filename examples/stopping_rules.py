"""No clustering is at once rich, scale-invariant and consistent (Kleinberg 2002).

Each way to stop single linkage keeps two of the three. This shows the one that it gives up.
"""

from arena.learners import cluster


def groups(points, **rule):
    return cluster(points, "single-linkage", **rule).groups


print("Stopping at 2 clusters gives up richness: no distances can make it find three.")
print(" ", groups([0, 1, 100, 101, 202, 203], clusters=2))

print("Stopping at distance 2 gives up scale invariance: a change of units changes the clusters.")
print(" ", groups([0, 1, 5, 6], distance=2), "becomes", groups([0, 10, 50, 60], distance=2))

print("Stopping at 0.3 of the greatest distance gives up consistency: moving clusters apart merges two.")
print(" ", groups([0, 1, 5, 6, 10], share=0.3), "becomes", groups([0, 1, 5, 6, 100], share=0.3))
