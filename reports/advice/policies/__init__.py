"""Ways to work that might have cost less. Each is a what-if, and most can become a finding."""
