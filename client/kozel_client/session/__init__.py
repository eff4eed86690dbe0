"""A player's evening: from the first screen through lobbies and matches, on one command grammar."""
