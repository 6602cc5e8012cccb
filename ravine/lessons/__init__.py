"""Lessons, each read from one file in data/, and the decks that teachers make themselves."""
