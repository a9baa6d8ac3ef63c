"""Showing results: tables, plots and the report's page."""
