"""The populations that people are compared with."""
