"""The report on closing given airports."""
