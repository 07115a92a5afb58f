"""BigQuery. Only `engine`, `jobs` and `client` need its driver."""
