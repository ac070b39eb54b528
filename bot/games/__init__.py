"""What groups play: challenges, guessing and the lineup. docs/challenges.md gives the rules."""
