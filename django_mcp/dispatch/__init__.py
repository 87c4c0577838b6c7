"""Runs one request through Django's own handler. The only home of private Django names."""
