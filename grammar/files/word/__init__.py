"""Word files (.docx) to the entries of an extract."""
