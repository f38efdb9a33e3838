"""From a runner's patch to a branch and a pull request."""
