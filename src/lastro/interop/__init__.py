"""Contracts from outside: drafted from data by `init`."""
