# ranger's out-of-bag errors over seeds, for tests/engine/test_forest.py.
# From the project's root: Rscript tests/reference/forests.R
library(ranger)

errors <- function(name, target, trees, bagging = FALSE, folder = "resources/samples") {
  table <- read.csv(file.path(folder, paste0(name, ".csv")), stringsAsFactors = TRUE, na.strings = "")
  x <- table[names(table) != target]
  y <- table[[target]]
  tried <- if (bagging) ncol(x) else if (is.factor(y)) floor(sqrt(ncol(x))) else ncol(x) %/% 3
  fits <- lapply(1:5, function(seed) {
    ranger(x = x, y = y, num.trees = trees, mtry = tried, seed = seed, importance = "impurity", num.threads = 1)
  })
  list(data = name, model = if (bagging) "bagging" else "forest", trees = trees,
       errors = sapply(fits, `[[`, "prediction.error"),
       importance = unname(rowMeans(sapply(fits, `[[`, "variable.importance"))))
}

answers <- list(
  errors("spam", "type", 500),
  errors("spam", "type", 50, bagging = TRUE),
  errors("churn", "churn", 200),
  errors("concrete", "compressive_strength", 300),
  errors("concrete", "compressive_strength", 100, bagging = TRUE),
  errors("letter", "lettr", 50, folder = "tests/data")
)
lines <- sapply(answers, jsonlite::toJSON, auto_unbox = TRUE, digits = I(5))
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "tests/reference/forests.json")
