"""Does this rule apply to me, and what is still missing?"""
