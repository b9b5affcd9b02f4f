"""A model's error across the range of one of its settings."""
