"""What the views of a single tree share."""
