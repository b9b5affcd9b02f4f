"""Boosting: one histogram grower, and the rounds that AdaBoost and gradient boosting play on it."""
