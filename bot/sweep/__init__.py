"""Ranking what a sweep found, and choosing what to do about it."""
