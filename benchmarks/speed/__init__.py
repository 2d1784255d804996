"""How long everything takes, in yardsticks measured in the same run."""
