dataContractSpecification: 1.2.1
id: shop-customers
info: {title: Customers, version: 1.0.0, owner: sales}
models:
  customers:
    fields:
      customer_id: {type: string, required: true, primaryKey: true}
      email: {type: string, format: email, pii: true}
