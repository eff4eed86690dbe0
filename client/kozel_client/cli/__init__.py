"""The command line. Each command is a function from a `Call` to an exit status."""
