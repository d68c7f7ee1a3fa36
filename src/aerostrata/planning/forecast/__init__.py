"""Forecasting a date's hourly traffic, listing the most similar past days, and backtesting."""
