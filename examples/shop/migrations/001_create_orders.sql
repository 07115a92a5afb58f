CREATE TABLE orders (
    order_id text PRIMARY KEY,
    placed_on date NOT NULL
);
