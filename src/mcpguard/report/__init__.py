"""Reports in every format, baselines and diffs."""
