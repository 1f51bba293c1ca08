"""Run a command over many files, in supervised processes.

The supervising process loads no heavy library. It hands each file to a worker, watches the worker's
time and memory, and writes the results itself. With cores to spare, a worker splits a long file
among helpers (`_io/cores.py`), which does not change the result.
"""
