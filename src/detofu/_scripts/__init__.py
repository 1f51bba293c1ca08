"""Writing systems: the registry of scripts, character properties and bidirectional order."""
