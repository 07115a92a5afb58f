contracts: [contracts/]
dbt: {project: data-validation/}
reports: {retention: 7d}
# webhook: ${WEBHOOK}
tenants:
  acme: {server: {type: duckdb, database: data/acme.duckdb}}
  beta: {server: {type: duckdb, database: data/beta.duckdb}}
