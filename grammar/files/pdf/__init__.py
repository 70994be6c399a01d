"""PDF files to the entries of an extract, from where their glyphs stand on the page."""
