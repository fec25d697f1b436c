"""Everything that knows Claude Code's transcript format. docs/counting.md states the rules."""
