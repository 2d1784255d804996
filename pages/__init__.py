"""One module for each address: layout and callbacks only."""
