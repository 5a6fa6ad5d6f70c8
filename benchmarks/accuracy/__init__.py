"""The accuracy figures in docs/model-card.md."""
