"""What the forests read: one row of numbers for each gene."""
