"""Adapters and generators that make labelled cases."""
