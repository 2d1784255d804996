"""The steps between an upload and a dataset, for files that raise questions."""
