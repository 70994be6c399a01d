"""All that imports torch or transformers."""
