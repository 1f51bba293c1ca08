"""Character trigram models of the languages."""
