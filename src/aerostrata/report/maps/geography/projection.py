"""Equal-area map projections, fitted to a set of places."""

from dataclasses import dataclass, replace

import numpy as np

from aerostrata.core.arrays import Floats

MAX_CONIC_WIDTH = 170  # degrees of longitude; a wider cone bends its sides too far from north-up
MAX_CONIC_HEIGHT = 80  # degrees of latitude
PADDING = np.radians(2)  # added to every span, so that an airport is shown with its island


@dataclass(frozen=True)
class Box:
    """A rectangle in pixels, y downwards."""

    left: float
    top: float
    width: float
    height: float

    @property
    def low(self) -> Floats:
        return np.array([self.left, self.top])

    @property
    def high(self) -> Floats:
        return np.array([self.left + self.width, self.top + self.height])


@dataclass(frozen=True)
class Projection:
    """Albers equal-area conic on two standard `parallels`, or Equal Earth if they are None."""

    meridian: float
    parallels: tuple[float, float] | None
    scale: float = 1.0  # the Earth's radius in pixels
    shift: tuple[float, float] = (0.0, 0.0)

    def east(self, lon: Floats) -> Floats:
        """Degrees east of the central meridian, from -180 to 180."""
        return (lon - self.meridian + 180) % 360 - 180

    def pixels(self, east: Floats, lat: Floats) -> Floats:
        """Project degrees east of the central meridian, and latitude, to pixels of shape (n, 2)."""
        lam, phi = np.radians(east), np.radians(lat)
        x, y = _albers(lam, phi, self.parallels) if self.parallels else _equal_earth(lam, phi)
        return np.asarray(np.column_stack([x, -y]) * self.scale + self.shift)

    def place(self, places: Floats) -> Floats:
        """Project rows of longitude and latitude to pixels, shape (n, 2)."""
        return self.pixels(self.east(places[:, 0]), places[:, 1])

    def span(self, places: Floats) -> Floats:
        """The width and height in pixels of the places' bounding box, with padding."""
        return np.asarray(np.ptp(self.place(places), axis=0) + PADDING * self.scale)

    def fitted(self, places: Floats, box: Box, *, margin: float) -> "Projection":
        """This projection, scaled and moved so that the places fill the box."""
        zoom = float(((box.high - box.low - 2 * margin) / self.span(places)).min())
        scaled = replace(self, scale=self.scale * zoom, shift=(0.0, 0.0))
        points = scaled.place(places)
        x, y = (box.low + box.high - points.min(axis=0) - points.max(axis=0)) / 2
        return replace(scaled, shift=(x, y))


def projection_for(places: Floats) -> Projection:
    """Choose a projection for rows of longitude and latitude, with its edge in their widest gap."""
    lon = np.sort(places[:, 0] % 360)
    gaps = np.diff(lon, append=lon[0] + 360)
    width = 360 - gaps.max()
    south, north = places[:, 1].min(), places[:, 1].max()
    if width > 330:  # all round the globe: cut at the Bering Strait, as readers expect
        return Projection(11.0, None)
    meridian = float(lon[gaps.argmax()] - width / 2 + 180) % 360 - 180
    if width > MAX_CONIC_WIDTH or north - south > MAX_CONIC_HEIGHT:
        return Projection(meridian, None)
    sixth = (north - south) / 6
    return Projection(meridian, (south + sixth, north - sixth))


def unit_vectors(places: Floats) -> Floats:
    """Rows of longitude and latitude as points (n, 3) on the unit sphere."""
    lam, phi = np.radians(places).T
    return np.column_stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)])


def _albers(lam: Floats, phi: Floats, parallels: tuple[float, float]) -> tuple[Floats, Floats]:
    """Snyder (1987), equations 14-1 to 14-6."""
    first, second = np.sin(np.radians(parallels))
    n = (first + second) / 2
    n = np.copysign(max(abs(n), 1e-4), n)  # about the equator the cone opens into a cylinder
    rho = np.sqrt(np.maximum(1 + first * second - 2 * n * np.sin(phi), 0)) / n
    return rho * np.sin(n * lam), -rho * np.cos(n * lam)


def _equal_earth(lam: Floats, phi: Floats) -> tuple[Floats, Floats]:
    """Šavrič, Patterson and Jenny (2019)."""
    northing = [0.003796, 0, 0.000893, 0, 0, 0, -0.081106, 0, 1.340264, 0]
    theta = np.arcsin(np.sqrt(3) / 2 * np.sin(phi))
    x = 2 / np.sqrt(3) * lam * np.cos(theta) / np.polyval(np.polyder(northing), theta)
    return x, np.polyval(northing, theta)
