"""Raw JSON-RPC over stdio and Streamable HTTP, both ends."""
