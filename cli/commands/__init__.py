"""The commands. `NAME_command` adds the flags of one, and returns the function that runs it."""
