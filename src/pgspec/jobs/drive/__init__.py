"""Spec to PostgreSQL: a real server's backends follow the spec's edges."""
