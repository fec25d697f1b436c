"""What is running, and whether any of it is running away."""
