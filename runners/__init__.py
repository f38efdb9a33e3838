"""Work on build machines. Knows nothing of GitHub."""
