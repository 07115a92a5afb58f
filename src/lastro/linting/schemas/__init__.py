"""The JSON Schema of each version of each standard, derived from the latest, which the standard's package ships."""
