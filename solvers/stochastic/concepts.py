"""The numbers by which kernels know the solution concepts."""

# The correlated concepts come first, in the order of the objectives of `solvers.stage`.
OBJECTIVES = ("utilitarian", "egalitarian", "best-for-first", "best-for-second")
FOE, FRIEND, COCO, NASH, LEMKE_HOWSON = range(4, 9)
SELECTIONS = {"best-pure": NASH, "lemke-howson": LEMKE_HOWSON}
