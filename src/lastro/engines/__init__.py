"""The databases that run the rules. Each module holds only what differs in its engine."""
