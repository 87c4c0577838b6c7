"""Turns what drf-spectacular knows of a route into JSON Schema."""
