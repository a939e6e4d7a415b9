"""Counts sets of literals in the engine, over vertical bitmaps.

A literal is the integer `2 * item_id`, plus 1 for the item's absence. A set is a list of literals
in descending order, so that it starts with its rarest item.
"""
