apiVersion: v3.2.0
kind: DataContract
id: shop-orders
name: Orders
version: 1.0.0
status: active
team:
  name: "@shop/sales"
servers:
  - {server: laptop, type: local, path: "../data/{model}.csv", format: csv}
  - {server: prod, type: postgres, host: "${PGHOST:-localhost}", port: "${PGPORT:-5432}", database: shop, schema: silver}
  - {server: bq, type: bigquery, project: shop, dataset: sales}
  - {server: lakehouse, type: databricks, catalog: spark_catalog, schema: sales}
schema:
  - name: orders
    properties:
      - name: order_id
        logicalType: string
        required: true
        primaryKey: true
      - name: placed_on
        logicalType: date
        required: true
      - name: total
        logicalType: number
        physicalType: decimal(12,2)
        required: true
        logicalTypeOptions: {minimum: 0}
customProperties:
  - property: consumers
    value:
      - {name: Sales dashboard, columns: [total], contact: "@shop/bi"}
