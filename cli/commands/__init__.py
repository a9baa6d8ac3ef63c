"""One thin module for each command: it parses, calls the library and prints."""
