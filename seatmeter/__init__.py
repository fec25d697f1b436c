"""Where a team's coding agents spent the week's money and allowance, and why."""
