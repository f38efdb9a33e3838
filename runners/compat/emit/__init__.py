"""What goes into the two pull requests, and the checks on it."""
