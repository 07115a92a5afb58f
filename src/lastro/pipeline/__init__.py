"""The pipeline file, and its stages as SQL trees. No data I/O."""
