"""N-gram models of languages, and the test of whether a text reads as a language at all."""
