"""The days and hours that an airport is designed for, and sample days that represent a year."""
