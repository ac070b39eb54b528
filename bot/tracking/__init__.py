"""Private weigh-ins, their trend, and a goal. docs/tracking.md gives the rules."""
