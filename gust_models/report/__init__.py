"""A page and figures for people."""
