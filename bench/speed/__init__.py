"""The speed table of docs/speed.md."""
