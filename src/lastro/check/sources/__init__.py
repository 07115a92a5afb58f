"""Finds a table's data, and offers it through an engine."""
