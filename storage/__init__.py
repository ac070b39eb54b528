"""Tables, queries and migrations. No Telegram."""
