"""The Model Context Protocol's messages, revisions and errors. Knows nothing of Django."""
