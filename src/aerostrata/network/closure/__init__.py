"""The effects of closing airports: lost traffic, disconnection and longer journeys."""
