"""The files of a ported op."""
