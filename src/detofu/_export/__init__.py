"""Write results as Markdown, CSV and JSON."""
