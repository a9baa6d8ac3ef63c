"""The HTML templates of the report page, and of tables in notebooks."""
