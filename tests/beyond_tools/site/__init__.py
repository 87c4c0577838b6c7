"""The lending library with views that use each feature, for this process and for others."""
