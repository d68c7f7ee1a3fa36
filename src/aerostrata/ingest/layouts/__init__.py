"""The layouts that publishers use, and those of our own tables."""
