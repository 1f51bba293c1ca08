"""The kinds of evidence for a glyph's text. Each gives support to candidates, in nats."""
