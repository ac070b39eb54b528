"""Getting updates from Telegram and replies back to it, without losing either."""
