"""The numbers behind the pictures of the classifiers that are not trees."""
