"""Encodes a relation as baskets of item ids, on the engine that holds it."""
