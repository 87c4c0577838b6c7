"""A page on which staff can read and call what the endpoints offer."""
