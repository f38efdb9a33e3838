"""The one verifier: the same cases through libtorch and Paddle, compared."""
