"""Selection on each gene: the papers' coefficients and features, and our evidence."""
