"""The default method of clustering days into types. `default.py` gives the overview."""
