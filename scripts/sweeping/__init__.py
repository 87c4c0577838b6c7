"""The checks behind scripts/sweep.py."""
