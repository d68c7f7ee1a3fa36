"""Reviewing a past day against its plan and its type, and finding days that went the same way."""
