"""Peers, the signed log and the encrypted deck. Knows no game."""
