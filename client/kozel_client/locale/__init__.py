"""What the program says and understands in Russian."""
