"""Stored datasets and results, the job queue and its workers."""
