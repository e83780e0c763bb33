# Runs one job with one R peer, for `cargo xtask bench`.
#
#   Rscript driver.R C50|ranger train MODEL TABLE.csv [--training-rows N]
#   Rscript driver.R ranger compare REPEATS:KIND,KIND,... TABLE.csv
#
# The first line printed is the seconds that the job took. With --training-rows, `train` learns
# from that many rows and prints its predictions for the others as CSV. `compare` cross-validates one
# forest of each KIND (see `training_rows`) on 10 folds, and prints the first kind's accuracy.
# The exit code is 3 if the peer is not installed.

args <- commandArgs(trailingOnly = TRUE)
peer <- args[1]
for (package in c("data.table", peer)) {
  if (!requireNamespace(package, quietly = TRUE)) quit(status = 3)
}
cores <- parallel::detectCores()
data.table::setDTthreads(cores)
RNGkind("L'Ecuyer-CMRG")
set.seed(1)

forest <- function(x, y, threads, ...) {
  ranger::ranger(
    x = x, y = y, num.trees = 100, num.threads = threads, oob.error = FALSE, verbose = FALSE, ...
  )
}

fit <- function(x, y) {
  if (peer == "C50") C50::C5.0(x, y) else forest(x, y, cores)
}

predict_held_out <- function(x, y, rows) {
  model <- fit(x[rows, ], y[rows])
  if (peer == "C50") return(c("predicted", as.character(predict(model, x[-rows, ]))))
  votes <- predict(model, x[-rows, ], predict.all = TRUE)$predictions
  scores <- sapply(seq_len(nlevels(y)), function(class) rowMeans(votes == class))
  cells <- cbind(levels(y)[max.col(scores, "first")], scores)
  apply(rbind(c("predicted", paste0("score_", levels(y))), cells), 1, paste, collapse = ",")
}

# Rows of the number that evenhand trains on. Random copies stand in for every oversampler, so the
# peer pays for no neighbour search.
training_rows <- function(kind, rows, y) {
  classes <- split(rows, y[rows])
  sizes <- lengths(classes)
  grow <- function(class) c(class, sample(class, max(sizes) - length(class), replace = TRUE))
  switch(kind,
    plain = rows,
    over = unlist(lapply(classes, grow)),
    under = unlist(lapply(classes, sample, min(sizes)))
  )
}

# One process for each core beats threads within each small forest.
cross_validate <- function(x, y, repeats, kinds) {
  x <- data.matrix(x)
  folds <- replicate(repeats, order(order(y, runif(length(y)))) %% 10)
  hits <- parallel::mclapply(seq_len(10 * repeats) - 1, mc.cores = cores, function(run) {
    is_test <- folds[, run %/% 10 + 1] == run %% 10
    vapply(kinds, FUN.VALUE = 0, function(kind) {
      rows <- training_rows(kind, which(!is_test), y)
      predicted <- predict(forest(x[rows, ], y[rows], 1), x[is_test, ], num.threads = 1)
      sum(predicted$predictions == y[is_test])
    })[1]
  })
  sum(unlist(hits)) / (repeats * length(y))
}

start <- Sys.time()
x <- data.table::fread(args[4], stringsAsFactors = TRUE, data.table = FALSE, check.names = TRUE)
y <- x[[ncol(x)]]
x <- x[-ncol(x)]
if (peer == "C50") {
  # It passes the table on as text, and cannot read back some names with punctuation.
  for (column in which(vapply(x, is.factor, TRUE))) {
    data.table::setattr(x[[column]], "levels", paste0("v", seq_len(nlevels(x[[column]]))))
  }
  names(x) <- paste0("x", seq_along(x))
}
answer <- character()
if (args[2] == "compare") {
  plan <- strsplit(args[3], "[:,]")[[1]]
  answer <- cross_validate(x, y, as.integer(plan[1]), plan[-1])
} else if (length(args) > 4) {
  answer <- predict_held_out(x, y, seq_len(as.integer(args[6])))
} else {
  model <- fit(x, y)
  # C5.0 reports a table that it cannot read without raising an error.
  stopifnot(peer != "C50" || nzchar(model$tree))
}
writeLines(as.character(c(as.numeric(Sys.time() - start, units = "secs"), answer)))
