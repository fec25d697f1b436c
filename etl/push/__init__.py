"""The inbox that laptops write to, and how the hub admits what they sent."""
