"""The main job: sync, then write and send whatever is due."""
