"""A model that follows a script, and bills what a client really sent it."""
