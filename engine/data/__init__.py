"""From a file to a Dataset."""
