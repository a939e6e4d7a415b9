"""Derives rules from counted sets. Counts come from the engine; all else is local."""
