"""The command line, settings, schedule and demo."""
