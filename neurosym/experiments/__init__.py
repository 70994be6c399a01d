"""Comparisons of the neural reasoner with the solver, and the studies that are built on them."""
