"""The fitted model of day types: classifying new days, and saving it as `model.json`."""
