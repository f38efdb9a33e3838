"""Extension jobs run a PyTorch extension on Paddle, and queue the pull requests that it needs."""
