"""Significance tests of rules, and their adjustment for basket size and context."""
