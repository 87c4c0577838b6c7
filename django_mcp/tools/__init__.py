"""Binds a call's arguments, runs its request and shapes the result."""
