"""The C++ sources: the template of an entry, and the judge's grader and keeper."""
