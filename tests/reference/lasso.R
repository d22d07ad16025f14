# Writes lasso.json: glmnet's fits on small problems. Run `Rscript lasso.R` in this directory.
library(glmnet)
library(jsonlite)
set.seed(1)
glmnet.control(fdev = 0, devmax = 1)

draw_problem <- function(n, p) {
  x <- matrix(rnorm(n * p), n) + 0.6 * rnorm(n)
  x <- round(sweep(x, 2, runif(p, 0.5, 3), "*") + 1, 2)
  list(x = x, y = round(as.vector(x[, 1:3] %*% c(2, -1, 0.5)) + 2 * rnorm(n) + 3, 2))
}
problems <- list(tall = draw_problem(24, 6), wide = draw_problem(12, 30))

fits <- list()
for (name in names(problems))
  for (setting in list(c(1, 1, 1), c(0.5, 1, 1), c(1, 0, 0), c(0.3, 1, 0), c(0.5, 0, 1))) {
    fit <- glmnet(problems[[name]]$x, problems[[name]]$y, alpha = setting[1], intercept = setting[2] == 1,
                  standardize = setting[3] == 1, nlambda = 4, thresh = 1e-24, maxit = 1e8)
    fits[[length(fits) + 1]] <- list(problem = name, mixing = setting[1], intercept = setting[2] == 1,
                                     standardise = setting[3] == 1, lambdas = fit$lambda,
                                     coefficients = unname(as.matrix(fit$beta)), intercepts = unname(fit$a0))
  }

# Leave-one-out makes the folds the same as nonet's, whatever its seed.
lambdas <- 2^seq(2, -4, by = -0.5)
cv <- cv.glmnet(problems$tall$x, problems$tall$y, lambda = lambdas, foldid = 1:24, grouped = FALSE, thresh = 1e-24)
validation <- list(lambdas = lambdas, errors = unname(cv$cvm), standard_errors = unname(cv$cvsd),
                   best = cv$lambda.min, simplest = cv$lambda.1se)
write_json(list(problems = problems, fits = fits, validation = validation), "lasso.json", digits = I(12), auto_unbox = TRUE)
