"""Gets a letter to its readers."""
