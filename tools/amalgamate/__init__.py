"""Joins the core into one source file and one header. `make amalgamate` runs it."""
