"""One module for each program that prints documents.

Each has `source(document)`, which gives the program's input, and `print_all(sources, work)`,
which puts a PDF beside each source file that the program accepts.
"""
