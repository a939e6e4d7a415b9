# R arules, from stored data to rules. Prints the number of rules.
#
#     Rscript benchmarks/arules.R ALGORITHM FILE SUPPORT CONFIDENCE NEGATE
#
# It reads generated workloads as CSV, with data.table, and builds the sparse matrix directly.

suppressPackageStartupMessages(library(arules))

arguments <- commandArgs(trailingOnly = TRUE)
algorithm <- arguments[1]
path <- arguments[2]
min_support <- as.numeric(arguments[3])
min_confidence <- as.numeric(arguments[4])
is_negated <- arguments[5] == "all"

build_matrix <- function(items, baskets) {
  Matrix::sparseMatrix(i = match(items, unique(items)), j = baskets)
}

# A row for each item and a column for each basket.
read_matrix <- function() {
  if (!endsWith(path, ".csv")) {
    baskets <- strsplit(trimws(readLines(path)), "\\s+", perl = TRUE)
    return(build_matrix(unlist(baskets), rep(seq_along(baskets), lengths(baskets))))
  }
  rows <- data.table::fread(path, nThread = parallel::detectCores(), showProgress = FALSE)
  if (is_negated) t(as.matrix(rows)) else build_matrix(rows$sku, data.table::rleid(rows$order_id))
}

cells <- read_matrix()
if (is_negated) {
  cells <- as.matrix(cells)
  cells <- rbind(cells, !cells)
  # A negation that equals another item is left out.
  if (!endsWith(path, ".csv")) cells <- unique(cells)
  cells <- as(as(as(cells, "nMatrix"), "generalMatrix"), "CsparseMatrix")
}
dimnames(cells) <- list(seq_len(nrow(cells)), NULL)
baskets <- as(cells, "transactions")

quiet <- list(verbose = FALSE)
limits <- list(support = min_support, maxlen = 64)
rules <- if (algorithm == "apriori") {
  apriori(baskets, c(limits, confidence = min_confidence, minlen = 2, maxtime = 0), control = quiet)
} else {
  ruleInduction(eclat(baskets, limits, control = quiet), confidence = min_confidence)
}
cat(length(rules), "\n")
