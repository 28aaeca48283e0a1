"""How Django writes times in the admin. `FORMAT_MODULE_PATH` names this package."""
