"""The values that the grammar, the models and the solvers pass to each other."""
