"""`diff`: what changed between two versions of a contract, whom it hurts, and what to do about it."""
