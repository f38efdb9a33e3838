"""The evidence on a port."""
