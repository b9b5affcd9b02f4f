# Writes the tables in this folder from R's packages. Run it here: Rscript export.R
save <- function(name, table) {
  # A letter in front keeps a category of digits from being read back as a number.
  coded <- sapply(table, function(column) is.factor(column) && all(grepl("^[0-9]+$", levels(column))))
  table[coded] <- lapply(table[coded], function(column) ifelse(is.na(column), NA, letters[as.integer(column)]))
  write.csv(table, paste0(name, ".csv"), row.names = FALSE, na = "", quote = FALSE)
}
data(Glass, HouseVotes84, Servo, Soybean, BreastCancer, package = "mlbench")
save("glass", Glass)
save("votes", HouseVotes84)
save("servo", Servo)
save("soybean", Soybean)
save("breast_cancer", BreastCancer[-1])
save("pima", MASS::Pima.tr2)
save("cars", MASS::Cars93[c("Manufacturer", "Type", "Price", "MPG.city", "AirBags", "DriveTrain", "Cylinders",
                            "Horsepower", "Rear.seat.room", "Luggage.room", "Weight", "Origin")])
save("survey", MASS::survey)
save("air", airquality)
