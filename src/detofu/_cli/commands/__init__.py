"""A file for each command: its options, and the `_work` that it does on one document.

The supervising process imports these files, and only a worker calls `_work`. So whatever loads
NumPy or pikepdf is imported inside `_work`.
"""
