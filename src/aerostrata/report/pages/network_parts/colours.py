"""Colours for gains and losses, from the palette but avoiding those of the first four tiers."""

from aerostrata.report.html.theme import colour

GAINED, MILD_GAIN = colour(7), colour(5)  # indigo, sky blue
LOST, MILD_LOSS = colour(6), colour(8)  # vermilion, pink
