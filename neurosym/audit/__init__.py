"""Recorded decisions checked against the rules in bulk, and the records of that checked again."""
