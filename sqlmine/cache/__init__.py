"""Keeps the counts of a run, and decides whether they still describe the source."""
