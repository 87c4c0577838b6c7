"""Decides which tools, resources and prompts exist, and what they are called."""
