"""Genes Under Selection in Tumours: driver genes and their roles, from somatic mutations."""

__version__ = "0.1.0"
