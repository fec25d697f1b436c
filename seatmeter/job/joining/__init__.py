"""How a machine comes to push: `invite` on the hub, and `join` on that machine."""
