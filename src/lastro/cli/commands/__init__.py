"""One module per command, named after it, with the Click command in `command`."""
