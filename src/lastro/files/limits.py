"""Sizes above real use, at which a file is refused before it exhausts the machine."""

ROW_BYTES = 16_000_000
COLUMNS = 16_384  # as many as a worksheet holds
UNPACKED_BYTES = 1_000_000_000  # any archive may unpack to this much,
UNPACKED_RATIO = 200  # and a large one to this many times its size
WORKBOOK_BYTES = 2_000_000_000  # unpacked
SHEET_CELLS = 50_000_000  # from A1 to the last cell with a value
