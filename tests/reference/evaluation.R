# Writes evaluation.json. Run from this folder: Rscript evaluation.R
suppressMessages({library(pROC); library(jsonlite)})
set.seed(5)

answers <- function(truth, a, b) {
  curve <- function(score) roc(truth, score, levels = c(0, 1), direction = "<", quiet = TRUE)
  first <- curve(a); second <- curve(b)
  delong <- roc.test(first, second, method = "delong", paired = TRUE)
  whole <- roc.test(first, second, method = "venkatraman", paired = TRUE, boot.n = 4000, progress = "none")
  exact <- function(hits, rows) binom.test(hits, rows, conf.level = sqrt(0.95))$conf.int[1:2]
  right <- function(score) factor((score > 0.5) == truth, c(TRUE, FALSE))
  pairs <- table(right(a), right(b))
  list(
    truth = truth, a = a, b = b, tied = anyDuplicated(a) + anyDuplicated(b) > 0,
    auc = as.numeric(auc(first)), auc_ci = as.numeric(ci.auc(first, method = "delong"))[c(1, 3)],
    youden = coords(first, "best", ret = "threshold")$threshold,
    sensitivity_ci = exact(sum(a > 0.5 & truth == 1), sum(truth == 1)),
    specificity_ci = exact(sum(a <= 0.5 & truth == 0), sum(truth == 0)),
    delong_z = unname(delong$statistic), delong_p = delong$p.value,
    venkatraman_e = unname(whole$statistic), venkatraman_p = whole$p.value,
    mcnemar_p = mcnemar.test(pairs)$p.value,
    mcnemar_exact = binom.test(pairs[1, 2], pairs[1, 2] + pairs[2, 1])$p.value,
    paired_t_p = t.test((a - truth)^2, (b - truth)^2, paired = TRUE)$p.value
  )
}

case <- function(rows, share, digits, shift) {
  truth <- rbinom(rows, 1, share)
  common <- rnorm(rows)
  score <- function(gap) round(plogis(gap * (truth - 0.5) + 0.7 * common + 0.7 * rnorm(rows)), digits)
  answers(truth, score(shift[1]), score(shift[2]))
}

cases <- list(
  untied = case(80, 0.5, 6, c(1.5, 0.9)), alike = case(60, 0.4, 6, c(1, 1)),
  tied = case(150, 0.3, 1, c(1.2, 0.7)), two_values = case(100, 0.5, 0, c(1.5, 0.5)),
  rare = case(120, 0.05, 2, c(2, 1)), backwards = case(50, 0.5, 2, c(-1, 0.5))
)

truth <- sample(0:3, 90, TRUE, c(4, 3, 2, 1))
votes <- t(sapply(truth, function(k) rmultinom(1, 5, 1 + 2 * (0:3 == k)))) / 5
colnames(votes) <- 0:3
many <- list(truth = truth, scores = unname(votes), hand_till = as.numeric(multiclass.roc(factor(truth), votes)$auc))

writeLines(toJSON(list(cases = cases, many = many), digits = NA, auto_unbox = TRUE), "evaluation.json")
