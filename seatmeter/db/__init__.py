"""Opens, upgrades and backs up the database."""
