"""The enforcing proxy, its policy and its lock file."""
