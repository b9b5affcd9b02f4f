# Times rpart or ranger for timing.py, which leaves the data in the working folder as doubles.
arguments <- commandArgs(TRUE)
pairs <- strsplit(arguments[-1], "=")
given <- setNames(lapply(pairs, function(pair) as.numeric(pair[2])), sapply(pairs, `[`, 1))
take <- function(file) readBin(file, "double", file.size(file) / 8)

levels <- take("levels")
cells <- matrix(take("cells"), ncol = length(levels), byrow = TRUE)
table <- as.data.frame(cells)
for (j in which(levels > 0)) table[[j]] <- factor(table[[j]], levels = seq_len(levels[j]) - 1)
y <- table[[length(levels)]]
x <- table[-length(levels)]
all_numbers <- !any(sapply(x, is.factor))
learning <- seq_len(given$rows)

if (arguments[1] == "rpart") {
  library(rpart)
  # One matrix in place of many columns spares R the work on a long formula.
  table <- if (all_numbers) data.frame(y, x = I(as.matrix(x))) else data.frame(y, x)
  training <- table[learning, ]
  folds <- take("folds")
  fit <- function(seed) rpart(y ~ ., training, cp = given$cp, xval = folds)
  scores_of <- function(model) predict(model, table[-learning, ])
} else {
  library(ranger)
  if (all_numbers) x <- as.matrix(x)
  training <- x[learning, ]
  fit <- function(seed) {
    ranger(
      x = training, y = y[learning], num.trees = given$trees, mtry = given$m,
      min.node.size = given$minsplit - 1, respect.unordered.factors = if (all_numbers) "ignore" else "order",
      oob.error = FALSE, num.threads = given$threads, seed = seed, verbose = FALSE
    )
  }
  scores_of <- function(model) {
    said <- predict(model, x[-learning, ], num.threads = given$threads)$predictions
    if (is.factor(y)) outer(as.character(said), levels(y), "==") else said
  }
}

seconds <- scores <- c()
for (seed in seq_len(given$most)) {
  invisible(gc())
  start <- Sys.time()
  model <- fit(seed)
  seconds[seed] <- as.numeric(Sys.time() - start, units = "secs")
  scores <- c(scores, as.numeric(t(scores_of(model))))
  if (sum(seconds) > (if (seed >= given$fewest) given$enough else given$longest)) break
}
writeBin(seconds, "seconds")
writeBin(scores, "scores")
if (arguments[1] == "rpart") writeBin(as.numeric(model$cptable), "cp_table")
