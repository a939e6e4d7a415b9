"""Tree rewrites for what sqlglot leaves untranslated or translates wrongly, a module an engine."""
