"""Friends, and asking to become one."""
