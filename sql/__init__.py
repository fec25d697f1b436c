"""The database: its migrations, its views, and the Python that opens it."""
