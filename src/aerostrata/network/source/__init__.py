"""Building the network to analyse from `Traffic` or from a NetworkX graph."""
