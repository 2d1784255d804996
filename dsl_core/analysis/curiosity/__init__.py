"""Curiosity in the labyrinth: the models of Camila Blank's talk, their rivals, and what goes beyond them."""
