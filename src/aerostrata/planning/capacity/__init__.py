"""Airport capacity: limits, declared or inferred from past traffic, and the queues they cause."""

from aerostrata.planning.capacity.limits import Capacity
from aerostrata.planning.capacity.queueing import Queues, queues

__all__ = ["Capacity", "Queues", "queues"]
