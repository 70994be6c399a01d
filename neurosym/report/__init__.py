"""Answers and readings, written for people and for other programs."""
