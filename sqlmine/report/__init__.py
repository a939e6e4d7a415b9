"""Presents a stored run: the text summary and the HTML report."""
