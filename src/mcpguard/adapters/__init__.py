"""One adapter per language, behind ``interface``."""
