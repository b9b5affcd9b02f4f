"""One file a learner, and the registry."""
