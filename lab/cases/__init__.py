"""For each action that Seatmeter can print, a piece of work that calls for it."""
