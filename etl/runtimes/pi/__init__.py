"""Pi, whose sessions are files of JSON lines."""
