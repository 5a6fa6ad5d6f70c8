"""From a list of drivers to each mutation, each tumour, and their groups."""
