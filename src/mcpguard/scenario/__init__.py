"""The scenario format, the puppet protocol, the runner and the library."""
