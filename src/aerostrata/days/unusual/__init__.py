"""Outlier detection: the days whose traffic was not as expected, and the likely cause."""
