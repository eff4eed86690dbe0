"""Drop-in files to copy. No table loads them from here."""
