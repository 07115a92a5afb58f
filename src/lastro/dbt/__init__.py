"""dbt projects and their artifacts."""
