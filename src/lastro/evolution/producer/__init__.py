"""What the producer's migrations, dbt project or database will deliver. It reads no rows."""

from lastro.evolution.producer.delivery import Delivered, DeliveredColumn, Delivery, Gone, TableKey, Unresolved

__all__ = ["Delivered", "DeliveredColumn", "Delivery", "Gone", "TableKey", "Unresolved"]
