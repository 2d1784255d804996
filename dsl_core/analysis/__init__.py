"""Behaviour statistics, fits and their checks, simulation and recovery studies."""
