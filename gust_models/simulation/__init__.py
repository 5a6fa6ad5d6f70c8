"""Cohorts whose drivers are known, because they were planted."""
