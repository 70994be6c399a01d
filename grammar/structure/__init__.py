"""From an Outline to a Rulebook: the choice that the cue words make, and its assembly."""
