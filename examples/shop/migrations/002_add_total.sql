ALTER TABLE orders ADD COLUMN total numeric(12, 2) NOT NULL CHECK (total >= 0);
