"""From evidence to steps, accounts, repositories, pull requests and daily sums."""
