"""Finds the DRF routes in a URLconf and fills their paths."""
