"""Bronze, Silver, the rejects and the run log, on disk. docs/lake.md describes the format."""
