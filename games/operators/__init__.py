"""How operators log in to the admin."""
