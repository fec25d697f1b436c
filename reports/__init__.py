"""Each report reads one set of figures from the database, and lays it out as PDF, mail, JSON or terminal text."""
