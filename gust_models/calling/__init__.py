"""From probabilities to calls."""
