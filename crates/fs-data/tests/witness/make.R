# Writes the R files that the readers are tested on. Run in this folder: Rscript make.R
frame <- data.frame(
  age = c(54L, NA, 47L, 39L), TP53 = c(1.25, -2.5, 3.75, 0.001), TP53 = 5:8, stage = factor(c(3, 1, 1, 2)),
  smoker = c(TRUE, FALSE, NA, TRUE), class = factor(c("tumor", "normal", "tumor", "normal")),
  row.names = paste0("P", 1:4), check.names = FALSE
)
saveRDS(frame, "frame.rds", compress = FALSE)
saveRDS(frame, "frame-v2-bzip2.rds", compress = "bzip2", version = 2)

# Genes in rows, beside their classes and a compiled function.
x <- matrix(1:12 / 4, 3, dimnames = list(c("TP53", "MYC", "ID1"), as.character(101:104)))
y <- frame$class
helper <- compiler::cmpfun(function(a, b = 2) { for (i in a) b <- b + sum(sapply(i, function(j) j^2)); b })
save(helper, x, y, file = "workspace.RData", compress = FALSE)
save(helper, x, y, file = "workspace-xz.RData", compress = "xz")

# The slots of Biobase's classes that hold the data.
setClass("AnnotatedDataFrame", representation(data = "data.frame"))
setClass("ExpressionSet", representation(assayData = "environment", phenoData = "AnnotatedDataFrame"))
phenotypes <- new("AnnotatedDataFrame", data = data.frame(age = frame$age, diagnosis = y, row.names = colnames(x)))
set <- new("ExpressionSet", assayData = list2env(list(exprs = x), parent = emptyenv()), phenoData = phenotypes)
saveRDS(set, "expression-set.rds", compress = FALSE)
