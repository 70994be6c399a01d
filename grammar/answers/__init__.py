"""Answers that are not yes or no: what a document offers, and what a question asks for.

`asked`, `keywords`, `owners` and `values` load no spaCy, since a .rules file with facts needs them.
"""
