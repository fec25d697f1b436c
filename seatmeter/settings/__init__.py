"""What the user sets: the home folder, seatmeter.toml and typed times."""
