"""Programs that the target's interpreter runs. They need Python 3.10 and the SDK, and nothing of MCPGuard."""
