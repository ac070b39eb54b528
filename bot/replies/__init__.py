"""Answers in words and pictures, the same for the chat and the terminal."""
