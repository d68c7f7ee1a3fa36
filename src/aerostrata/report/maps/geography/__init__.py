"""Map geometry on plain arrays, in pixels. Nothing here depends on charts or results."""
