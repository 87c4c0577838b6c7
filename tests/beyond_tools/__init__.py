"""Resources, prompts, progress, questions and notifications."""
