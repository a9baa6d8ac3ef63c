"""The report page and the tables of notebooks."""
