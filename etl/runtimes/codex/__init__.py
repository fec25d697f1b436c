"""Reads Codex's rollouts. A rollout is the log of one thread, which is a session or a subagent."""
