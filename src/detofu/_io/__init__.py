"""Input and output: bounded reading, atomic writing, limits, and work on several cores."""
