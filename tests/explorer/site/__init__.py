"""The test project, with views that put every part of the explorer to work."""
