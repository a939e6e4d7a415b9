"""Commands that evaluate a stored run on baskets: explain, score, compare and revenue."""
