"""Making a population from a survey: one pipeline and one wording, for the chat and the terminal."""
