"""Where transcripts come from: local folders and SSH."""
