"""The lending library as docs/deployment.md sets it up, with a few more views."""
