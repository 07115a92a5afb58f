"""Results as text for a person, or in a format for another program."""
