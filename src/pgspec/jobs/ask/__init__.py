"""Questions about a model that need no config of their own."""
