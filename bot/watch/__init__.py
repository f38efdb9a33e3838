"""How a pull request stands and what to do about it, as pure functions of what has been read."""
