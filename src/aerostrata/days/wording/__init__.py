"""Names and descriptions of day types and unusual days, in a planner's words."""
