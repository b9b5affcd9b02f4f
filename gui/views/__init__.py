"""One file a view; gui.view_registry lists them."""
