"""Resources and prompts: GET routes that are read, not called."""
