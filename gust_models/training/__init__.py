"""Making models: labels, fitting, cross-validation and transfer."""
