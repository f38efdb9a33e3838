"""This package ports the CUDA ops of a project's own extension, each into a package of its own."""
