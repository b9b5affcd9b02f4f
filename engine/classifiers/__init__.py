"""Parts of the classifiers that are not trees."""
