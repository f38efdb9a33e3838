"""A stand-in for GitHub: its REST API and git over HTTP, on real bare repositories."""
