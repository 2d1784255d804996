"""Records as flat arrays, and the learning rules that replay and simulate them."""
