-- The server `prod` of contracts/orders.odcs.yaml. Load it into an empty database named `shop`.
CREATE SCHEMA bronze;
CREATE SCHEMA silver;

CREATE TABLE bronze.orders (order_id text, placed_on text, total text);
INSERT INTO bronze.orders VALUES
    ('A-1', '2026-03-01', '38.70'),
    ('A-2', '2026-03-01', '19.90'),
    ('A-2', '2026-03-02', '29.90'),
    ('A-3', '2026-03-02', '12.00'),
    ('A-4', '2026-03-02', '-5.00');
