# Writes Bioconductor's containers and R's special vectors. Run in this folder: Rscript containers.R
suppressPackageStartupMessages({
  library(Matrix)
  library(SingleCellExperiment)
  library(edgeR)
})
x <- matrix(c(1, 0, 3, 4, 5, 0, 7, 8, 9, 0, 11, 12), 3, dimnames = list(c("TP53", "MYC", "ID1"), paste0("P", 1:4)))
sparse <- as(x, "CsparseMatrix")
state <- factor(c("tumor", "normal", "tumor", "normal"))
samples <- data.frame(diagnosis = state, row.names = colnames(x))
genes <- data.frame(entrez = c(7157L, 4609L, 3397L), row.names = rownames(x))
keep <- function(object, name) saveRDS(object, name, compress = "xz")

se <- SummarizedExperiment(list(counts = x, doubled = 2 * x), colData = samples, rowData = genes)
saveRDS(se, "summarized.rds", compress = FALSE)
ranges <- setNames(GRanges("chr1", IRanges(c(10, 20, 30), width = 5)), rownames(x))
keep(SummarizedExperiment(list(unname(x)), rowRanges = ranges, colData = samples), "ranged.rds")
keep(SingleCellExperiment(list(counts = sparse), colData = samples), "single-cell.rds")
keep(DGEList(x, group = state, genes = genes), "dge.rds")
keep(new("EList", list(E = x, targets = samples)), "elist.rds")
# As Bioconductor stored assays before release 3.10.
se@assays <- getRefClass("ShallowSimpleListAssays")$new(data = SimpleList(counts = x))
keep(se, "reference-class.rds")
keep(SummarizedExperiment(list(counts = DelayedArray::DelayedArray(x)), colData = samples), "delayed.rds")

# The data frame beside a matrix is in another order, and names the samples in a column.
about <- data.frame(sample = rev(colnames(x)), diagnosis = rev(state))
save(sparse, about, file = "sparse.RData", compress = FALSE)
keep(list(values = as(sparse, "TsparseMatrix"), about = about), "triplets.rds")
keep(list(values = as(t(sparse), "RsparseMatrix"), about = about), "by-rows.rds")
y <- setNames(as.character(state), colnames(x))[c(2, 4, 1, 3)]
keep(list(x = x, y = y), "named.rds")
keep(list(x = x, y = y, outcome = c("a", "a", "b", "b")), "two-labels.rds")

setClass("Study", representation(values = "matrix"))
keep(list(study = new("Study", values = matrix(1:400 / 4, 20)), small = data.frame(a = 1:2 / 4, class = c("u", "v"))), "unknown.rds")

special <- data.frame(
  id = bit64::as.integer64(paste0("900719925474099", 3:6)), reads = bit64::as.integer64(c(5e9, -2, NA, 0)),
  day = as.Date(c("2024-02-29", "1969-12-31", "2000-03-01", NA)), time = as.POSIXct("2023-06-01 12:00", "UTC") + 86400 * 0:3,
  region = factor(c("NA", "EU", NA, "NA")), class = state
)
saveRDS(special, "special.rds", compress = FALSE)
saveRDS(samples, "ascii.rds", ascii = TRUE)
sizes <- data.frame(a = 1:4 / 4, tube = c('5" long', "plain", 'cut to 5"', "plain"), class = state)
write.table(sizes, "blanks.txt")
write.table(sizes, "tabs.txt", sep = "\t")
