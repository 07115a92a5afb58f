select
    cast(order_id as text) as order_id,
    cast(placed_on as date) as placed_on,
    cast(total as decimal(12, 2)) as total
from read_csv('data/orders.csv')
