"""Changes in a network: comparisons, scenarios, mergers and trends."""
