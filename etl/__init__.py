"""Machines, to transcripts, to rows in Postgres."""
