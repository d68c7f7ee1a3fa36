"""Community detection, and each airport's role within and between communities."""
