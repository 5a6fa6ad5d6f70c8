"""Selection on missense and truncating mutations."""
