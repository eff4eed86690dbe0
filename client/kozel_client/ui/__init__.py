"""The three faces of one session: the full screen, plain lines, and JSON."""
