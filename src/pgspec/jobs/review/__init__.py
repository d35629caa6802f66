"""What a patch to PostgreSQL touches of the specs, and what has changed under them."""
