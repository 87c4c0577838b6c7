"""A lending library whose REST API is also an MCP server."""
