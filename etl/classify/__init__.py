"""What a tool, a shell command or a prompt means, whichever client wrote it."""
