"""The contract model, and one reader per format. Every element knows its file and line."""
