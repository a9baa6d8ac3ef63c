"""The `wordguess` command, which only parses, calls the library and prints."""
