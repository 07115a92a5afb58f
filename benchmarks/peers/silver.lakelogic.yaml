# The job of pedidos.pipeline.yaml. Duplicates and cancelled orders fail a late rule, so that they too are kept.
version: 1.0.0
dataset: pedidos
info: {title: Pedidos}
model:
  fields:
    - {name: line, type: long}
    - {name: pedido_id, type: string, required: true}
    - {name: cliente_id, type: long, required: true}
    - {name: data_pedido, type: date, required: true}
    - {name: uf, type: string, required: true}
    - {name: categoria, type: string}
    - {name: preco_unitario, type: "decimal(12,2)", required: true}
    - {name: quantidade, type: long, required: true}
    - {name: status, type: string, required: true}
    - {name: atualizado_em, type: timestamp, required: true}
transformations:
  - phase: pre
    sql: >
      SELECT line, pedido_id, cliente_id, uf, quantidade, status, atualizado_em,
        CASE WHEN data_pedido LIKE '____-__-__' THEN data_pedido END AS data_pedido,
        COALESCE(categoria, 'Sem categoria') AS categoria,
        CASE WHEN preco_unitario LIKE '%,%' THEN REPLACE(REPLACE(preco_unitario, '.', ''), ',', '.')
          ELSE preco_unitario END AS preco_unitario
      FROM source
  - phase: post
    sql: >
      SELECT *, CAST(preco_unitario * quantidade AS DECIMAL(18, 2)) AS receita,
        ROW_NUMBER() OVER (PARTITION BY pedido_id ORDER BY atualizado_em DESC, line DESC) AS place
      FROM source
quality:
  row_rules:
    - {name: pattern, sql: "REGEXP_MATCHES(pedido_id, '^P-[0-9]+$')"}
    - {name: earliest, sql: "data_pedido >= DATE '2020-01-01'"}
    - name: uf
      sql: >
        uf IN ('AC', 'AL', 'AP', 'AM', 'BA', 'CE', 'DF', 'ES', 'GO', 'MA', 'MT', 'MS', 'MG', 'PA', 'PB', 'PR', 'PE',
        'PI', 'RJ', 'RN', 'RS', 'RO', 'RR', 'SC', 'SP', 'SE', 'TO')
    - {name: length, sql: "LENGTH(categoria) <= 40"}
    - {name: price, sql: "preco_unitario > 0"}
    - {name: quantity, sql: "quantidade BETWEEN 1 AND 1000"}
    - {name: status, sql: "status IN ('pago', 'pendente', 'cancelado')"}
    - {name: duplicate, phase: post, sql: "place = 1"}
    - {name: dropped, phase: post, sql: "status <> 'cancelado'"}
quarantine: {enabled: true}
