"""Turns a file, a table or a Python object into a relation: one module for each format."""
