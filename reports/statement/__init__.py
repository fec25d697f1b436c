"""What was really paid in a month, and for whose work."""
