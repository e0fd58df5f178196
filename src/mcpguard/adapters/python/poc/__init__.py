"""Writing a reproduction as a standalone script."""
