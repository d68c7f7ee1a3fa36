"""Tests of a reading, which run whether the reader or the user chose it."""
