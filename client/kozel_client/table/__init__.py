"""One peer's lobby and match: messages in, messages out, and no I/O."""
