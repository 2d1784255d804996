"""Video tracking: positions in, visits out."""
