"""The compat job: write an ATen op for Paddle and prove it against libtorch."""
