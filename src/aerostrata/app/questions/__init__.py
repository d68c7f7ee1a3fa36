"""The analyses as questions in plain words, with their forms and their answers."""
