"""What a file's columns seem to be, when no contract says: for `inspect`, `init`, and the hint at a better format."""
