"""Discovery and transport: the only code that opens sockets."""
