"""Asks one question at a time until the answer is settled."""
