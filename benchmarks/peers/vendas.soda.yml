# The rules of examples/aurora/vendas.odcs.yaml, on its raw text.
dataset: bench/main/vendas
checks:
  - schema: {name: receita.present}
  - row_count: {name: rows}
  - failed_rows:
      name: preco_unitario.exclusiveMinimum
      qualifier: price
      expression: "replace(preco_unitario, ',', '.')::decimal(12, 2) <= 0"
  - failed_rows: {name: quantidade.minimum, qualifier: quantity, expression: "quantidade::integer < 1"}
columns:
  - name: pedido_id
    checks: [missing: {}, duplicate: {name: primaryKey}]
  - name: data_pedido
    checks:
      - missing: {}
      - invalid: {name: data_pedido.type, valid_format: {name: date, regex: "^[0-9]{4}-[0-9]{2}-[0-9]{2}$"}}
  - name: uf
    checks:
      - missing: {}
      - invalid:
          name: uf.format
          valid_values: [AC, AL, AP, AM, BA, CE, DF, ES, GO, MA, MT, MS, MG, PA, PB, PR, PE, PI, RJ, RN, RS, RO, RR, SC, SP, SE, TO]
  - name: categoria
    checks: [missing: {name: categoria.required}]
  - name: preco_unitario
    checks: [missing: {}]
  - name: quantidade
    checks: [missing: {}]
  - name: status
    checks: [missing: {}]
  - name: receita
