"""Adult models for 200 countries, estimated from national statistics. docs/estimates.md has the method.

Answers need only `estimates`. The other modules make its data file, by way of `build`.
"""
