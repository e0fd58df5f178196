"""Client configs, tool descriptions and agent cards."""
