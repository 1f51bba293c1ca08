"""Run a command over files, in supervised processes. Only `jobs` loads the heavy libraries."""
