"""The measurements. Each has `measure` and `report`, and some have `charts`."""
