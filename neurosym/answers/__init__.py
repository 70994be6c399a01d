"""Questions for a span: `search` finds the answers, `states` reads their conditions, `goals` decides each."""
