"""One folder for each client. Only these folders know a client's files."""
