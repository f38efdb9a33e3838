"""Comments, pull request bodies and commit messages. The words are in templates/github."""
