"""The private Postgres cluster."""
