"""Tables, numbers, charts, and the formats in which they are shown."""
