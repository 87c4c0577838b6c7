"""A project with awkward habits, for the tests that run it in another process."""
