"""The features by which days are compared."""
