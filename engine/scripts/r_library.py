"""The functions that an R script defines."""

from engine.fitting import CALIBRATION_FOLDS
from engine.scripts.outline import Library
from engine.scripts.plan import FOLD, WEIGHT

_HELPERS = {
    "calibrated": f"""# Scores turned into probabilities, by a method that learns inside the training rows.
calibrated <- function(scores_of, method) function(rows, new) {{
  folds <- rank(as.integer(rows[[target]]), ties.method = "random") %% {CALIBRATION_FOLDS}
  unseen <- matrix(NA_real_, nrow(rows), length(classes))
  for (fold in unique(folds)) {{
    unseen[folds == fold, ] <- scores_of(rows[folds != fold, ], rows[folds == fold, ])
  }}
  known <- complete.cases(unseen)
  scores <- scores_of(rows, new)
  for (k in seq_along(classes)) {{
    scores[, k] <- method(unseen[known, k], rows[[target]][known] == classes[k])(scores[, k])
  }}
  if (length(classes) == 2) scores[, 1] <- 1 - scores[, 2]
  scores[which(rowSums(scores) == 0), ] <- 1
  prop.table(scores, 1)
}}""",
    "platt": """# A logistic curve in the score or its log-odds, whichever fits Platt's soft targets best.
platt <- function(score, hit) {
  soft <- ifelse(hit, (sum(hit) + 1) / (sum(hit) + 2), 1 / (sum(!hit) + 2))
  inside <- score[score > 0 & score < 1]
  least <- max(min(inside, 1 - inside, 2 / length(score)) / 2, 1e-12)
  scales <- list(identity, function(p) qlogis(pmin(pmax(p, least), 1 - least)))
  if (!length(inside) || any(score < 0 | score > 1)) scales <- scales[1]
  fits <- lapply(scales, function(scale) glm(soft ~ scale(score), quasibinomial))
  best <- which.min(sapply(fits, deviance))
  line <- replace(coef(fits[[best]]), is.na(coef(fits[[best]])), 0)
  function(score) plogis(line[1] + line[2] * scales[[best]](score))
}""",
    "isotonic": """# The rising curve that is nearest to the outcomes.
isotonic <- function(score, hit) {
  if (all(score == score[1])) return(function(score) 0 * score + mean(hit))
  approxfun(sort(score), isoreg(score, hit)$yf, rule = 2, ties = mean)
}""",
    "scorer": """# A function that learns from some rows and scores new ones, with a column for every class.
scorer <- function(fit, score, balance = identity) function(rows, new) {
  train <- balance(learnable(rows))
  found <- as.matrix(score(fit(train), train, new))
  scores <- matrix(0, nrow(new), max(length(classes), 1))
  scores[, if (is.null(classes)) 1 else match(colnames(found), classes)] <- found
  scores
}""",
    "learnable": """# Some learners refuse a class that has no rows, so such a class is dropped.
learnable <- function(rows) droplevels(rows, except = setdiff(names(rows), target))""",
    "coded": """# Numbers standardised, and a 0/1 column for each level of a category.
coded <- function(rows, train) {
  terms <- Map(function(values, known) {
    if (is.factor(known)) outer(as.character(values), levels(known), "==") + 0
    else (values - mean(known)) / sd(known)
  }, filled(rows, train), filled(train, train))
  x <- do.call(cbind, unname(terms))
  structure(x, dimnames = list(NULL, paste0("term", seq_len(ncol(x)))))
}""",
    "filled": """# The predictors that vary, with gaps filled by the training rows' mean or commonest level.
filled <- function(rows, train) {
  x <- rows[Filter(function(name) length(unique(na.omit(train[[name]]))) > 1, predictors)]
  for (name in names(x)) {
    known <- train[[name]][!is.na(train[[name]])]
    if (is.factor(known)) x[[name]] <- factor(x[[name]], levels(droplevels(known)))
    x[[name]][is.na(x[[name]])] <- if (is.factor(known)) names(which.max(table(known))) else mean(known)
  }
  x
}""",
    "softmax": """softmax <- function(totals) prop.table(exp(totals - apply(totals, 1, max)), 1)""",
    "shares_present": """# The priors of the classes that these rows have, adding up to exactly 1.
shares_present <- function(priors, train) {
  shares <- prop.table(priors[classes %in% train[[target]]])
  c(1 - sum(shares[-1]), shares[-1])
}""",
    "reweighted": f"""# Weights that make each class count the same.
reweighted <- function(train) {{
  weights <- if (is.null(train${WEIGHT})) rep(1, nrow(train)) else train${WEIGHT}
  totals <- ave(weights, train[[target]], FUN = sum)
  train${WEIGHT} <- weights / totals * sum(weights) / nlevels(train[[target]])
  train
}}""",
    "resampled": """# Every class brought to the size of the largest (max) or of the smallest (min).
resampled <- function(train, size) {
  members <- split(seq_len(nrow(train)), train[[target]])
  wanted <- size(lengths(members))
  train[unlist(lapply(members, function(rows) rep_len(rows[sample.int(length(rows))], wanted))), ]
}""",
}

_TEST = f"""# Each row's scores, from a model fitted without its fold; NA if it is not tested.
test_scores <- function(scores_of) {{
  scores <- matrix(NA_real_, nrow(data), max(length(classes), 1), dimnames = list(NULL, classes))
  for (fold in {{folds}}) {{
    tested <- data${FOLD} == fold
    scores[tested, ] <- scores_of(data[{{training}}, ], data[tested, ])
  }}
  scores
}}"""

_JUDGE_TWO = """judge <- function(scores, threshold) {
  tested <- complete.cases(scores)
  truth <- data[[target]][tested] == positive
  score <- scores[tested, classes == positive]
  predicted <- factor(ifelse(score > threshold, positive, setdiff(classes, positive)), classes)
  print(table(truth = data[[target]][tested], predicted))
  cat("Accuracy:", mean(truth == (score > threshold)), "\\n")
  curve <- pROC::roc(truth, score, levels = c(FALSE, TRUE), direction = "<")
  cat("AUC:", pROC::auc(curve), "\\n")
  print(pROC::ci.auc(curve))
}"""

_JUDGE_MANY = """judge <- function(scores, loss = 1 - diag(length(classes))) {
  tested <- complete.cases(scores)
  truth <- data[[target]][tested]
  predicted <- factor(classes[max.col(-round(scores[tested, ] %*% loss, 12), "first")], classes)
  print(table(truth, predicted))
  cat("Accuracy:", mean(truth == predicted), "\\n")
  cat("AUC:", pROC::multiclass.roc(droplevels(truth), scores[tested, ], direction = ">")$auc, "\\n")
}"""

_JUDGE_NUMBERS = """judge <- function(scores) {
  tested <- complete.cases(scores)
  truth <- data[[target]][tested]
  errors <- truth - scores[tested, ]
  cat("RMSE:", sqrt(mean(errors^2)), "\\n")
  cat("MAE:", mean(abs(errors)), "\\n")
  cat("R squared:", 1 - sum(errors^2) / sum((truth - mean(truth))^2), "\\n")
}"""

BALANCES = {
    "weights": "reweighted",
    "over": "function(train) resampled(train, max)",
    "smote": "function(train) resampled(train, max)",
    "under": "function(train) resampled(train, min)",
}

LIBRARY = Library(
    _TEST,
    tested={"folds": f"setdiff(sort(unique(data${FOLD})), 0)", "training": "!tested"},
    untested={"folds": "0", "training": "tested"},
    judges=(_JUDGE_NUMBERS, _JUDGE_TWO, _JUDGE_MANY),
    helpers=_HELPERS,
)
