"""The fixtures that the suite asks for, as a Django project on the public API alone."""
