"""What every layer shares: errors, declarations, wording, and the shape of a result."""
