"""Forests: their flat form, training, transfer and files."""
