"""Sources, safe output, limits, and text that is safe to print."""
