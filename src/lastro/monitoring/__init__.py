"""`monitor`: one pass over every tenant, with reports, history and alerts."""
