"""What a maze is: places, legs, paths, its task, and the maps an animal may hold of it."""
