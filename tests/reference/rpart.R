# rpart's answers for tests/engine/test_cart_reference.py. From the project's root: Rscript tests/reference/rpart.R
library(rpart)
invisible(Sys.setlocale("LC_COLLATE", "C"))

samples <- "resources/samples"
trees <- "tests/data/trees"
case <- function(name, folder, file, target, ..., ordered = character(), weighted = FALSE) {
  list(name = name, path = file.path(folder, paste0(file, ".csv")), target = target, params = list(...),
       ordered = I(ordered), weighted = weighted)
}
cases <- list(
  case("kyphosis", "tests/data", "kyphosis", "Kyphosis"),
  case("kyphosis with priors", "tests/data", "kyphosis", "Kyphosis", priors = c(0.65, 0.35), criterion = "information"),
  case("kyphosis with a loss", "tests/data", "kyphosis", "Kyphosis", loss = rbind(c(0, 1), c(4, 0))),
  case("iris", samples, "iris", "Species"),
  case("iris with a loss", samples, "iris", "Species", loss = rbind(c(0, 1, 2), c(1, 0, 1), c(2, 5, 0))),
  case("titanic", samples, "titanic", "survived"),
  case("titanic in full", samples, "titanic", "survived", cp = 0),
  case("titanic with weights", samples, "titanic", "survived", cp = 0.003, weighted = TRUE),
  case("titanic with ordered classes", samples, "titanic", "survived", cp = 0.002, ordered = "passengerClass"),
  case("titanic with no surrogates", samples, "titanic", "survived", cp = 0.005, surrogates = 0),
  case("titanic ages", samples, "titanic", "age", cp = 0.001),
  case("spam", samples, "spam", "type"),
  case("spam in full", samples, "spam", "type", cp = 0),
  case("spam by information", samples, "spam", "type", criterion = "information", cp = 0.004, depth = 5),
  case("churn", samples, "churn", "churn"),
  case("churn with priors", samples, "churn", "churn", priors = c(0.5, 0.5), cp = 0.005),
  case("penguins", samples, "penguins", "species"),
  case("penguins' islands", samples, "penguins", "island", minbucket = 10),
  case("concrete", samples, "concrete", "compressive_strength"),
  case("concrete with weights", samples, "concrete", "compressive_strength", cp = 0.004, weighted = TRUE),
  case("letter", "tests/data", "letter", "lettr", cp = 0.005),
  case("glass", trees, "glass", "Type"),
  case("votes", trees, "votes", "Class", cp = 0, minsplit = 10),
  case("servo", trees, "servo", "Class", cp = 0.002),
  case("soybean", trees, "soybean", "Class"),
  case("breast cancer", trees, "breast_cancer", "Class",
       ordered = c("Cl.thickness", "Cell.size", "Cell.shape", "Marg.adhesion", "Epith.c.size")),
  case("pima", trees, "pima", "type"),
  case("car prices", trees, "cars", "Price"),
  case("car origins", trees, "cars", "Origin"),
  case("survey", trees, "survey", "Exer"),
  case("air", trees, "air", "Ozone")
)

# Levels go left (L), go right (R) or have no side (-). A cut's sense is -1 where x < cut goes left.
split_of <- function(fit, row) {
  variable <- rownames(fit$splits)[row]
  s <- fit$splits[row, ]
  how <- if (s[["ncat"]] > 1) paste(c("L", "-", "R")[fit$csplit[s[["index"]], 1:s[["ncat"]]]], collapse = "")
         else c(s[["ncat"]], s[["index"]])
  list(variable, how, s[["improve"]], s[["adj"]])
}

nodes_of <- function(fit) {
  frame <- fit$frame
  inner <- frame$var != "<leaf>"
  first <- cumsum(c(1, inner + frame$ncompete + frame$nsurrogate))
  lapply(seq_len(nrow(frame)), function(i) {
    node <- list(id = as.numeric(rownames(frame)[i]), n = frame$n[i], risk = frame$dev[i], value = frame$yval[i])
    if (inner[i]) {
      node$splits <- lapply(first[i] + 0:frame$ncompete[i], split_of, fit = fit)
      node$surrogates <- lapply(first[i] + frame$ncompete[i] + seq_len(frame$nsurrogate[i]), split_of, fit = fit)
    }
    node
  })
}

answer <- function(case) {
  table <- read.csv(case$path, stringsAsFactors = TRUE, na.strings = "", check.names = FALSE)
  table <- droplevels(table[!is.na(table[[case$target]]), ])
  for (name in case$ordered) table[[name]] <- as.ordered(table[[name]])
  predictors <- setdiff(names(table), case$target)
  position <- seq_len(nrow(table)) - 1
  used <- rowSums(!is.na(table[predictors])) > 0
  folds <- (position %% 10 + 1)[used]
  weight <- if (case$weighted) 0.5 + position %% 4 * 0.75 else rep(1, nrow(table))

  p <- case$params
  given <- function(values) Filter(Negate(is.null), values)
  control <- given(list(cp = p[["cp"]], minsplit = p$minsplit, minbucket = p$minbucket, maxdepth = p$depth,
                        maxsurrogate = p$surrogates, xval = folds))
  parms <- given(list(prior = p$priors, loss = p$loss, split = p$criterion))
  fit <- do.call(rpart, given(list(reformulate(".", case$target), table[used, ], weights = weight[used], x = TRUE,
                                   control = do.call(rpart.control, control), parms = if (length(parms)) parms)))
  cp <- unname(fit$cptable)
  if (!is.null(p$loss)) {
    # rpart's own xerror reads the loss transposed, so score its held-out predictions the right way round.
    inside <- c(10 * cp[1, 1], sqrt(cp[-1, 1] * cp[-nrow(cp), 1]))
    cost <- apply(xpred.rpart(fit, folds, inside), 2, function(guess) p$loss[cbind(fit$y, guess)])
    cp[, 4] <- colSums(cost) / fit$frame$dev[1]
    cp[, 5] <- sqrt(colSums(cost^2) - colSums(cost)^2 / nrow(cost)) / fit$frame$dev[1]
  }

  # Rows from all over the table, with a third of their cells blanked.
  rows <- unique(round(seq(1, nrow(table), length.out = 60)))
  probe <- table[rows, ]
  for (j in seq_along(predictors)) probe[(seq_along(rows) + j) %% 3 == 0, predictors[j]] <- NA
  scores <- as.matrix(predict(fit, probe))
  c(case, list(nodes = nodes_of(fit), cp_table = cp, importance = as.list(fit$variable.importance),
               rows = rows - 1, scores = unname(apply(scores, 1, max)), predicted = unname(predict(fit, probe, type = "vector"))))
}

if (sys.nframe() == 0) {
  lines <- sapply(cases, function(case) jsonlite::toJSON(answer(case), auto_unbox = TRUE, digits = I(9)))
  writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "tests/reference/rpart.json")
}
