"""Turns a view's response into a result that fits the cap."""
