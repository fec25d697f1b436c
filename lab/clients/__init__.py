"""How to set up, start and drive each real client."""
