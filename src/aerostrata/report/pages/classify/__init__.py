"""The answer of `classify`, which has no report."""
