"""The third author: a coding agent that the operator configures."""
