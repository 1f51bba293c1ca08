"""Put marks into lines, in reading order, by geometry alone."""
