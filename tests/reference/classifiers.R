# Writes classifiers.json. Run from the project's root: Rscript tests/reference/classifiers.R
suppressMessages({library(MASS); library(nnet); library(e1071); library(class); library(jsonlite)})
invisible(Sys.setlocale("LC_COLLATE", "C"))

read <- function(name, folder = "resources/samples") {
  read.csv(file.path(folder, paste0(name, ".csv")), stringsAsFactors = TRUE, na.strings = c("", "NA"))
}
filled <- function(data) {
  data[] <- lapply(data, function(v) {
    replace(v, is.na(v), if (is.factor(v)) names(which.max(table(v))) else mean(v, na.rm = TRUE))
  })
  data
}
sets <- list(titanic = read("titanic"), iris = read("iris"), penguins = read("penguins"), spam = read("spam"),
             churn = read("churn"), kyphosis = read("kyphosis", "tests/data"))
targets <- c(titanic = "survived", iris = "Species", penguins = "species", spam = "type", churn = "churn",
             kyphosis = "Kyphosis")
model <- function(name) reformulate(".", targets[[name]])
each <- function(names, work) sapply(names, work, simplify = FALSE)
some <- function(scores) unname(scores[floor(seq(0, 19) * nrow(scores) / 20) + 1, , drop = FALSE])

describe <- function(fit) {
  table <- coef(summary(fit))
  list(terms = rownames(table), table = unname(table), interval = unname(exp(na.omit(confint.default(fit)))[, ]),
       deviance = fit$deviance, null = fit$null.deviance, aic = fit$aic, df = fit$df.residual,
       fitted = c(some(cbind(fitted(fit)))))
}
glms <- each(c("titanic", "kyphosis", "churn", "spam"), function(name) {
  describe(suppressWarnings(glm(model(name), binomial, filled(sets[[name]]))))
})
k <- sets$kyphosis
glms$weighted <- describe(glm(Kyphosis ~ ., binomial, k, weights = seq_len(nrow(k)) %% 3 + 1))
glms$collinear <- describe(glm(Kyphosis ~ ., binomial, cbind(k[1:3], Sum = k$Age + 2 * k$Number, k[4])))
glms$quasi <- describe(glm(Kyphosis ~ ., binomial, cbind(k, Low = ifelse(k$Start > 14, "yes", "no"))))

several <- multinom(passengerClass ~ ., filled(sets$titanic), reltol = 1e-15, maxit = 1000, trace = FALSE)

write_json(list(
  glm = glms,
  multinom = list(estimates = c(t(coef(several))), errors = c(t(summary(several)$standard.errors)),
                  deviance = deviance(several), aic = AIC(several)),
  lda = each(names(sets), function(name) {
    fit <- lda(model(name), filled(sets[[name]]))
    list(scores = some(predict(fit)$posterior), axes = some(predict(fit)$x), share = I(fit$svd^2 / sum(fit$svd^2)))
  }),
  lda_priors = some(predict(lda(Species ~ ., sets$iris, prior = c(0.2, 0.1, 0.7)))$posterior),
  lda_wide = some(predict(suppressWarnings(lda(type ~ ., Filter(function(v) length(unique(v)) > 1,
    sets$spam[seq(1, 4601, 120), ]))), sets$spam)$posterior),
  qda = each(c("titanic", "iris", "kyphosis", "spam"), function(name) {
    some(predict(qda(model(name), filled(sets[[name]])))$posterior)
  }),
  bayes = each(c("titanic", "iris", "penguins", "churn"), function(name) {
    some(predict(naiveBayes(model(name), sets[[name]]), sets[[name]], type = "raw"))
  }),
  bayes_laplace = some(predict(naiveBayes(churn ~ ., sets$churn, laplace = 2), sets$churn, type = "raw")),
  knn = each(c("iris", "kyphosis"), function(name) {
    x <- scale(Filter(is.numeric, sets[[name]]))
    attr(knn(x, x, sets[[name]][[targets[[name]]]], k = 7, prob = TRUE), "prob")
  }),
  svm = each(c("radial", "linear"), function(kernel) {
    fit <- svm(Species ~ ., sets$iris, kernel = kernel)
    list(predicted = as.integer(fitted(fit)) - 1, support = fit$index - 1)
  })
), "tests/reference/classifiers.json", digits = I(10), auto_unbox = TRUE)
