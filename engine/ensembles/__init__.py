"""What ensembles are asked to explain: importance, partial dependence, votes and diversity."""
