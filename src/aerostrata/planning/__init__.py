"""Planning from an airport's days: calendars, forecasts, capacity, reviews and design days."""
