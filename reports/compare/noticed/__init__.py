"""Changes that nobody logged: found in the steps, priced, and put into words."""
