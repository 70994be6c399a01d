"""From a Document to an Outline of candidate clauses."""
