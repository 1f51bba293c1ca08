"""Train the word reader, for the scripts whose glyphs are not characters."""
