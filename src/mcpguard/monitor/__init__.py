"""Events in, violations out. No I/O."""
