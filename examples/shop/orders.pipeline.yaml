contract: contracts/orders.odcs.yaml
source:
  table: bronze.orders
  path: data/orders.csv
dedupe: {key: [order_id], order_by: placed_on}
