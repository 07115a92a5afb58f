"""What the exports to dbt, Soda and Great Expectations share: rules as simple demands, or else as SQL."""
