"""The network map: its geography, layout, routes and labels."""
