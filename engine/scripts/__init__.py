"""The analysis written out as an R script and as a scikit-learn script."""
