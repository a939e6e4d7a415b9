"""Selects what a person is shown: substitutes and the summary."""
