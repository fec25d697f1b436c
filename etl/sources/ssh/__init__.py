"""Reads another machine's transcripts over SFTP, with nothing installed there and no copy kept here."""
