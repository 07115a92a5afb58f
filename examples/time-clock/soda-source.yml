# A data source for Soda Core, to run the exported contract on.
type: duckdb
name: default
connection: {database: data/acme.duckdb}
