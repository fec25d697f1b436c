"""The figures that the reports share."""
