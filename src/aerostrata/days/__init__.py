"""Clustering an airport's days into types, and detecting its unusual days."""
