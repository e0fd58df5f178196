"""Runs each candidate on the wire with its control, groups the gaps by cause, and writes their PoCs."""
