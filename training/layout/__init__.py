"""Generated pages with exact truth, from which the table and block models learn.

`compose` makes a seeded document, one of the `producers` prints it with each block in a colour
that encodes its id, and `labelling` reads the ids back and restores the intended colours.
`python -m training.layout` builds the data, and `truth.load` reads it.
"""
