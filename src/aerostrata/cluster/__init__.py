"""Clustering of numeric matrices, and validity indices that choose the number of clusters."""
