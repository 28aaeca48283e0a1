"""Playing bots against each other, to measure them and to tune them. It needs no database."""
