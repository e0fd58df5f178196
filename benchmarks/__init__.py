"""Measurements of accuracy, speed and memory. Run each from the repository's root."""
