"""Writes the two tenants' databases beside this file. The rows are made up."""

from pathlib import Path

import duckdb

SOUND = [(1, "2026-03-02 08:00", "D1", 1), (2, "2026-03-02 08:05", "D2", 1), (1, "2026-03-02 17:00", "D1", 2)]
FAULTY = [
    (None, "2026-03-02 09:00", "D1", 3),  # no employee
    (3, "2026-03-02 09:10", "D2", -1),  # not positive
    (1, "2026-03-02 08:00", "D2", 2),  # the same employee at the same time
    (4, "2026-03-02 09:20", "D9", 1),  # no such device
]

for tenant, clock_ins in {"acme": SOUND, "beta": SOUND + FAULTY}.items():
    path = Path(__file__).with_name(f"{tenant}.duckdb")
    path.unlink(missing_ok=True)
    with duckdb.connect(path, config={"default_block_size": 16384}) as database:
        database.execute("CREATE TABLE devices AS SELECT unnest(['D1', 'D2']) AS device_id")
        database.execute(
            "CREATE TABLE clock_ins (employee_id INT, clocked_at TIMESTAMP, device_id TEXT, sequence_number INT)"
        )
        database.executemany("INSERT INTO clock_ins VALUES (?, ?, ?, ?)", clock_ins)
