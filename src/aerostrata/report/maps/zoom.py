"""The Vega projection that scales a map's frame to its chart. `maps.js` pans and zooms it."""

from aerostrata.report.html.chart import Spec
from aerostrata.report.maps.geography.framing import WIDTH

# The factor on the size of marks in a narrow chart.
DOT_SCALE = "clamp(sqrt(chart_width / 940), 0.5, 1)"


def viewport() -> Spec:
    """The `projection` and `params` of a map's layer.

    The page's script sets `zoom`, `corner` (the point of the frame at the top left) and `moving`
    (true during a drag). `map_scale` is the number of screen pixels to one pixel of the frame.
    """
    values = {"zoom": 1, "corner": [0, 0], "moving": False}
    return {
        "projection": {
            "type": "identity",
            "scale": {"expr": "map_scale"},
            "translate": {"expr": "[-corner[0] * map_scale, -corner[1] * map_scale]"},
        },
        "params": [
            *({"name": name, "value": value} for name, value in values.items()),
            {"name": "map_scale", "expr": f"zoom * width / {WIDTH}"},
            {"name": "dot_scale", "expr": DOT_SCALE},
        ],
    }
