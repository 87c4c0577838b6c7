"""Turns a call's arguments into a request."""
