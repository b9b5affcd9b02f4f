# Writes level_order.txt: labels in the order that factor() gives them in an English locale.
# Run from this folder with: LC_ALL=C.UTF-8 Rscript level_order.R
icuSetCollate(locale = "en_GB")
labels <- c(
  "a", "A", "b", "B", "ab", "Ab", "a b", "a-b", "a_b", "a.b", "a1", "a10", "a2", "1st", "10", "2", "3+", "-1",
  "<=50K", ">50K", "(none)", "$5", "é", "e", "Éa", "eb", "Zürich", "zebra", "no", "No answer", "None", "non-spam",
  "Ålesund", "Aalborg", "Øst", "Oslo", "pear", "18-24", "<18", "65+", "straße", "strasse", "x/y", "x&y"
)
writeLines(levels(factor(labels)), "level_order.txt", useBytes = TRUE)
