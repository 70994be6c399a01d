"""The .rules format."""
