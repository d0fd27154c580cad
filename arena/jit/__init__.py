"""Compiling with numba: the kernel decorator and its cache."""
