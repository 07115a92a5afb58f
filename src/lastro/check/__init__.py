"""`test`: plan the checks, measure with SQL, and judge the numbers in Python."""
