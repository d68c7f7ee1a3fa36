"""Which column holds which field, and what its words, dates and clocks mean."""
