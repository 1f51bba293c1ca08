"""Rebuilds the recogniser and the language tables: `python -m training`."""
