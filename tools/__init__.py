"""The command-line tools: one small module for each executable."""
