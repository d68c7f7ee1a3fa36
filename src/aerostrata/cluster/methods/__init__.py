"""Clustering methods, each of which partitions the rows of a matrix."""
