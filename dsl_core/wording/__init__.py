"""Results in, plain sentences out: the same on a page, in a report and on the command line."""
