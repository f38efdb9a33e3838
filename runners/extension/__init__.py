"""Extension jobs build a PyTorch C++ extension on Paddle, and compare it with torch."""
