"""Every export and import, and the guard on output files."""
