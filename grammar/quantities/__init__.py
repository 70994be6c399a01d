"""Numbers and dates in rules and scenarios."""
