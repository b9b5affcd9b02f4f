"""Parts that the views of thresholds, calibration and comparison share."""
