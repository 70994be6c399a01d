"""From text to an Outline, and the language knowledge that this takes."""
