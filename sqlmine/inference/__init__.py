"""Infers and validates the layout of a source and the roles of its columns."""
