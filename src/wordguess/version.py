"""The release. It has a module of its own, which every layer may import."""

__version__ = "1.1.0"
