# Times glmnet for lasso.py and labnet.py. Matrices come from Bench.save.
#   glmnet.R path X Y LAMBDAS MIXING       one path
#   glmnet.R folds X Y LAMBDAS MIXING      the same with 10-fold cross-validation
#   glmnet.R fits X LAMBDA GENES           one permuted fit, averaged over a few genes
#   glmnet.R validation X GENES            one gene's 3-fold cross-validation, and the mean optimum
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)

load_matrix <- function(path) {
  values <- readBin(path, "double", file.size(path) / 8)
  matrix(values[-(1:2)], values[1], values[2])
}

# The minimum time of calls repeated for about a second, per unit of work.
measure_time <- function(work, units = 1) {
  times <- NULL
  while (sum(times) < 1) {
    start <- Sys.time()
    processor_start <- sum(proc.time()[1:2])
    work()
    wall <- as.numeric(Sys.time() - start, units = "secs")
    processor <- sum(proc.time()[1:2]) - processor_start
    times <- c(times, if (processor > 0.02) min(wall, processor) else wall)
  }
  cat("wall", min(times) / units, "\nprocessor", min(times) / units, "\n")
}

set.seed(1)
x <- load_matrix(arguments[2])
if (arguments[1] %in% c("path", "folds")) {
  y <- load_matrix(arguments[3])[, 1]
  lambdas <- load_matrix(arguments[4])[, 1]
  fit <- if (arguments[1] == "path") glmnet else cv.glmnet
  measure_time(function() fit(x, y, lambda = lambdas, alpha = as.numeric(arguments[5])))
} else {
  x <- scale(x) * sqrt(nrow(x) / (nrow(x) - 1))
  genes <- sample(ncol(x), as.integer(tail(arguments, 1)))
  predictors <- lapply(genes, function(gene) x[, -gene])
  if (arguments[1] == "fits") {
    lambda <- as.numeric(arguments[3])
    measure_time(function() {
      for (i in seq_along(genes)) for (permutation in 1:10)
        glmnet(predictors[[i]], sample(x[, genes[i]]), lambda = lambda, intercept = FALSE, standardize = FALSE)
    }, 10 * length(genes))
  } else {
    measure_time(function() {
      optima <<- sapply(seq_along(genes), function(i)
        cv.glmnet(predictors[[i]], x[, genes[i]], nfolds = 3, intercept = FALSE, standardize = FALSE)$lambda.min)
    }, length(genes))
    cat("lambda", mean(optima), "\n")
  }
}
