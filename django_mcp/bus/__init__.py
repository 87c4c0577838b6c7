"""How word of a change gets from the code that made it to every listening client."""

from django_mcp.bus.base import Bus, Change, MemoryBus, open_bus, open_buses

__all__ = ["Bus", "Change", "MemoryBus", "open_bus", "open_buses"]
