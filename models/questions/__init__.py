"""The T5 that words follow-up questions."""
