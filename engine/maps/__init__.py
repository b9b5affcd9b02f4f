"""What a model decides over two predictors, and generated data to try it on."""
