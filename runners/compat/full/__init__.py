"""The full depth: Paddle from source, its tests, its wheel, and PCAT's comparison on that."""
