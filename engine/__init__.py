"""Kingdom Builder as pure functions of immutable values: no I/O, clock or global random."""
