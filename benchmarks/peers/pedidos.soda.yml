# The rules of pedidos.odcs.yaml. Each check has the name of the rule that it stands for.
dataset: bench/main/pedidos
checks:
  - schema: {name: schema}
  - row_count: {name: rows}
  - failed_rows: {name: data_pedido.minimum, expression: "data_pedido < DATE '2020-01-01'"}
columns:
  - name: pedido_id
    data_type: varchar
    checks:
      - missing: {name: pedido_id.required}
      - duplicate: {name: pedido_id.unique}
      - invalid: {name: pedido_id.pattern, valid_format: {name: order, regex: "^P-[0-9]+$"}}
  - name: cliente_id
    data_type: bigint
    checks:
      - missing: {name: cliente_id.required}
  - name: data_pedido
    data_type: date
    checks:
      - missing: {name: data_pedido.required}
  - name: uf
    data_type: varchar
    checks:
      - missing: {name: uf.required}
      - invalid:
          name: uf.invalidValues
          valid_values: [AC, AL, AP, AM, BA, CE, DF, ES, GO, MA, MT, MS, MG, PA, PB, PR, PE, PI, RJ, RN, RS, RO, RR, SC, SP, SE, TO]
  - name: categoria
    data_type: varchar
    checks:
      - invalid: {name: categoria.maxLength, valid_max_length: 40}
  - name: preco_unitario
    data_type: decimal
    checks:
      - missing: {name: preco_unitario.required}
      - invalid: {name: preco_unitario.exclusiveMinimum, valid_min: 0.01}
  - name: quantidade
    data_type: integer
    checks:
      - missing: {name: quantidade.required}
      - invalid: {name: quantidade.minimum, qualifier: low, valid_min: 1}
      - invalid: {name: quantidade.maximum, qualifier: high, valid_max: 1000}
  - name: status
    data_type: varchar
    checks:
      - missing: {name: status.required}
      - invalid: {name: status.invalidValues, valid_values: [pago, pendente, cancelado]}
  - name: atualizado_em
    data_type: timestamp
    checks:
      - missing: {name: atualizado_em.required}
