"""The parts of the window's frame: menus, bars, docks and notices."""
