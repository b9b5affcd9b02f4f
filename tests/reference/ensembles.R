# Answers for tests/engine/test_ensembles.py. From the top folder: Rscript tests/reference/ensembles.R
library(randomForest)

concrete <- read.csv("resources/samples/concrete.csv")
iris <- read.csv("resources/samples/iris.csv", stringsAsFactors = TRUE)
grow <- function(data) {
  set.seed(1)
  randomForest(data[-ncol(data)], data[[ncol(data)]], ntree = 1000, importance = TRUE)
}
permutation <- function(forest) unname(importance(forest, type = 1, scale = FALSE)[, 1])

by_concrete <- grow(concrete)
ages <- sort(unique(concrete$age))
by_age <- sapply(ages, function(value) mean(predict(by_concrete, transform(concrete, age = value))))

answers <- list(
  permutation = list(iris = permutation(grow(iris)), concrete = permutation(by_concrete)),
  dependence = list(age = ages, strength = by_age)
)
writeLines(jsonlite::toJSON(answers, digits = 4), "tests/reference/ensembles.json")
