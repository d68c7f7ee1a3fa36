"""The names of tiers: by size for the default method, and by role for the paper's."""

_BY_SIZE = {
    1: ["Single tier"],
    2: ["Large", "Small"],
    3: ["Large", "Medium", "Small"],
    4: ["Large", "Medium", "Small", "Very small"],
    5: ["Very large", "Large", "Medium", "Small", "Very small"],
    6: ["Very large", "Large", "Medium", "Small", "Very small", "Smallest"],
}
_IN_THE_PAPER = {
    1: ["Single tier"],
    2: ["Hub", "Feeder"],
    3: ["Hub", "Regional", "Feeder"],
    4: ["Hub", "Trunk", "Regional", "Feeder"],
    5: ["Hub", "Trunk", "Regional", "Local", "Feeder"],
    6: ["Hub", "Trunk", "Secondary trunk", "Regional", "Local", "Feeder"],
}


def size_names(k: int) -> list[str]:
    """The names of k default tiers, from the top. Size alone does not make an airport a hub."""
    return _BY_SIZE.get(k) or ["Largest", *(f"Size class {i}" for i in range(2, k)), "Smallest"]


def paper_names(k: int) -> list[str]:
    """The names of k tiers of the paper's method, from the top."""
    local = (f"Local {i}" for i in range(1, k - 4))
    return _IN_THE_PAPER.get(k) or [*_IN_THE_PAPER[6][:4], *local, "Feeder"]
