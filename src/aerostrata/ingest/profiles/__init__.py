"""What each column's values are, whatever its header or its language."""
