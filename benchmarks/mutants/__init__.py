"""Recall on seeded faults: how many mechanical mutants of the real SDKs an audit notices."""
