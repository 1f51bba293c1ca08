"""What people are shown of a document: verdicts, its parts, its fonts and the review page."""
