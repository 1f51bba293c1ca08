"""The source of every published figure. Run `python -m benchmarks --help`."""
