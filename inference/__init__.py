"""Models, fitting and survey files. No Telegram and no SQL."""
