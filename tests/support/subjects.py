"""The four real SDKs that the tests audit."""

SUBJECTS = {
    "python-1.26.0": "pypi:mcp==1.26.0",
    "python-2.4.1": "pypi:mcp==2.4.1",
    "typescript-1.29.0": "npm:@modelcontextprotocol/sdk@1.29.0",
    "typescript-2.6.0": "npm:@modelcontextprotocol/server@2.6.0",
}
