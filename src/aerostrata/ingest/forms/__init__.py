"""From the columns of a settled reading to the fields that records are read from."""
