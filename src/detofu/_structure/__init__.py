"""Find tables and blocks in the lines of a page."""
