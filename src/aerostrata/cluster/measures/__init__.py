"""Distances between rows, the quality of a partition, and the agreement between partitions."""
