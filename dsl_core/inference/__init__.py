"""Which structure was in charge of each session, and with what parameters."""
