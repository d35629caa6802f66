"""The C on weak memory, under a deterministic scheduler."""
