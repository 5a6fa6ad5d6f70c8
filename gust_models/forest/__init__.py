"""Forests: their flat form, their calls and their files."""
