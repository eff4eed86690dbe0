"""The program that players run. Nothing here is a public API."""
