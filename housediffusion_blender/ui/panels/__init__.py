"""The sidebar, its menus and the preferences: layout only."""
