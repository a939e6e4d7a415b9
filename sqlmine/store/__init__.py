"""Keeps finished runs in the user's DuckDB file, and exports or publishes them."""
