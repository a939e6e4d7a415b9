"""Finds the frequent sets level by level. Counts come from the engine; all else is local."""
