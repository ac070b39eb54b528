"""What the bot does with each command, message and button."""
