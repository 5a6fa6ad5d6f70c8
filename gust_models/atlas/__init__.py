"""What other cohorts showed: which genes drive, in which role, and at which residues."""
