import airportsdata
import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist

from aerostrata.report.maps.geography.arcs import great_circles
from aerostrata.report.maps.geography.framing import WIDTH, Panel, frame
from aerostrata.report.maps.geography.land import land, sea
from aerostrata.report.maps.geography.layout import graph_layout
from aerostrata.report.maps.geography.projection import Box, Projection
from aerostrata.report.maps.label_placement import SIDES, Views, place_labels

AIRPORTS = airportsdata.load("IATA")
WORLD = "LHR DXB SIN SYD AKL NAN PPG HNL LAX MEX JFK GRU DSS JNB DEL PEK NRT PPT IPC SCL TER GUM"


def places(codes):
    return np.array([(AIRPORTS[code]["lon"], AIRPORTS[code]["lat"]) for code in codes])


def framed(codes):
    return frame(places(codes), np.ones(len(codes), dtype=int))


def of_country(country):
    return [code for code, airport in AIRPORTS.items() if airport["country"] == country]


def winding(rings, point):
    """How often the rings circle the point, by summing the angles that their edges span."""
    turns = 0
    for ring in rings:
        around = (np.array(ring) - point) @ [1, 1j]
        turns += np.angle(np.roll(around, -1) / around).sum()
    return round(turns / (2 * np.pi))


def test_albers_gives_snyders_worked_example():
    # Snyder (1987), Map Projections: A Working Manual, p. 291: 35 N, 75 W from 23 N, 96 W.
    origin, point = Projection(-96, (29.5, 45.5)).place(np.array([[-96.0, 23], [-75, 35]]))
    assert (point - origin) * [1, -1] == pytest.approx([0.2952720, 0.2416774], abs=1e-6)


@pytest.mark.parametrize("parallels", [None, (20, 50), (-40, -10), (-5, 5)])
@pytest.mark.parametrize("lat", [-60, 0, 45])
def test_projections_keep_areas(parallels, lat):
    step = 1e-3
    corner, *sides = Projection(0, parallels).place(np.array([30, lat]) + step * np.eye(3, 2, -1))
    area = abs(np.linalg.det(sides - corner))
    assert area == pytest.approx(np.radians(step) ** 2 * np.cos(np.radians(lat)), rel=1e-3)


def test_a_network_across_the_date_line_is_one_piece():
    codes = ["VLI", "NAN", "TBU", "RAR", "AKL"]
    (panel,) = framed(codes)
    x, y = panel.projection.place(places(codes)).T
    assert list(x[:4]) == sorted(x[:4])
    assert x[3] - x[0] > WIDTH / 2
    assert y.argmax() == codes.index("AKL")


def test_far_airports_get_insets_and_leave_the_rest_large():
    mainland = [c for c in of_country("US") if AIRPORTS[c]["tz"].startswith("America/")]
    mainland = [c for c in mainland if -125 < AIRPORTS[c]["lon"] < -66 and AIRPORTS[c]["lat"] > 24]
    codes = ["SEA", "MIA", *mainland[::3], "ANC", "FAI", "HNL", "OGG", "GUM"]
    main, *insets = framed(codes)
    groups = [{codes[row] for row in inset.rows} for inset in insets]
    assert sorted(groups, key=sorted) == [{"ANC", "FAI"}, {"GUM"}, {"HNL", "OGG"}]
    seattle, miami = main.projection.place(places(["SEA", "MIA"]))
    assert miami[0] - seattle[0] > 0.6 * WIDTH


@pytest.mark.parametrize("country", ["CN", "ID", "IN", "MX"])
def test_a_country_with_no_real_gap_is_not_split(country):
    assert len(framed(of_country(country))) == 1


def test_a_few_airports_are_never_split():
    assert len(framed(["JFK", "BOS", "DCA", "PHL", "BWI", "PIT", "BUF", "ORF", "LAX"])) == 1


@pytest.mark.parametrize("seed", range(12))
def test_every_airport_lies_inside_exactly_one_panel(seed):
    rng = np.random.default_rng(seed)
    crowd = rng.uniform([-180, -80], [180, 80]) + rng.normal(0, rng.uniform(0.01, 20), (200, 2))
    strays = rng.uniform([-180, -90], [180, 90], (seed, 2))
    spots = np.vstack([crowd, strays])
    spots = np.column_stack([(spots[:, 0] + 180) % 360 - 180, spots[:, 1].clip(-90, 90)])
    panels = frame(spots, rng.integers(1, 9, len(spots)))
    assert sorted(np.concatenate([panel.rows for panel in panels])) == list(range(len(spots)))
    for panel in panels:
        points = panel.projection.place(spots[panel.rows])
        assert ((points > panel.box.low) & (points < panel.box.high)).all()


@pytest.mark.parametrize(
    ("codes", "dry", "wet"),
    [
        ("HNL LIH ITO", [(-155.5, 19.6), (-158, 21.5), (-156.3, 20.8)], [(-156, 20.4)]),
        ("RUN MRU", [(55.5, -21.1), (57.55, -20.25)], [(56.5, -20.7)]),
        ("SEA MIA BOS SAN", [(-100, 40), (-84, 33)], [(-87, 43.5), (-90, 26), (-76, 32)]),
        ("NAN TBU AKL", [(178, -17.8), (175.5, -38.5)], [(180, -25), (-178, -30)]),
        ("ANC DYR", [(179, 66.5), (-177, 67), (-155, 63)], [(-175, 62)]),
        (WORLD, [(20, 0), (-177, 67), (100, 60), (-60, -10)], [(51, 42), (-30, 0), (-150, -30)]),
    ],
)
def test_land_is_filled_and_seas_and_lakes_are_not(codes, dry, wet):
    (panel,) = framed(codes.split())
    rings = land(panel).to_list()
    points = panel.projection.place(np.array(dry + wet, dtype=float))
    assert [winding(sea(panel).to_list(), point) != 0 for point in points] == [True] * len(points)
    assert [winding(rings, point) != 0 for point in points] == [True] * len(dry) + [False] * len(
        wet
    )


def test_a_route_follows_the_great_circle():
    codes = ["JFK", "LHR", "KEF"]
    (panel,) = framed(codes)
    ((line,),) = great_circles(places(codes), np.array([[0, 1]]), [panel]).to_list()
    # The midpoint, by the formula of spherical trigonometry, lies north of both ends.
    midpoint = panel.projection.place(np.array([[-41.3, 52.2]]))
    ends = panel.projection.place(places(codes[:2]))
    assert np.array(line)[[0, -1]] == pytest.approx(ends, abs=0.1)
    assert np.interp(midpoint[0, 0], *np.array(line).T) == pytest.approx(midpoint[0, 1], abs=3)


def test_a_route_over_the_pacific_leaves_one_edge_of_the_world_and_enters_the_other():
    globe = Panel(Box(0, 0, 1000, 500), Projection(0, None, 180, (500, 250)), np.arange(2))
    ((east, west),) = great_circles(places(["LAX", "SYD"]), np.array([[0, 1]]), [globe]).to_list()
    assert max(x for x, _ in east) < 250 < 750 < min(x for x, _ in west)
    (left, leaves), (right, enters) = east[-1], west[0]
    assert (left + right, leaves) == pytest.approx((1000, enters), abs=0.2)


def test_a_route_to_an_inset_stays_inside_the_two_panels():
    codes = [*of_country("FR"), "RUN"]
    panels = framed(codes)
    pair = np.array([[codes.index("CDG"), codes.index("RUN")]])
    (lines,) = great_circles(places(codes), pair, panels).to_list()
    assert len(lines) == len(panels) == 2
    for line, panel in zip(lines, panels, strict=True):
        assert ((line >= panel.box.low - 0.1) & (line <= panel.box.high + 0.1)).all()


def laid_out(graph, seed=0):
    pairs = np.array(nx.convert_node_labels_to_integers(graph).edges, dtype=int).reshape(-1, 2)
    return graph_layout(len(graph), pairs, Box(0, 0, 1000, 600), margin=50, seed=seed)


def test_the_layout_follows_distances_in_the_graph():
    graph = nx.grid_2d_graph(25, 16)  # more nodes than push in one round
    legs = pdist(np.array(graph.nodes), "cityblock")
    assert np.corrcoef(legs, pdist(laid_out(graph)))[0, 1] > 0.9


@pytest.mark.parametrize(
    "graph", [nx.star_graph(8), nx.path_graph(2), nx.empty_graph(3), nx.complete_graph(12)]
)
def test_the_layout_keeps_nodes_apart_and_in_view(graph):
    points = laid_out(graph)
    assert pdist(points).min() > 30
    assert ((points > 49) & (points < [951, 551])).all()


def test_the_layout_depends_on_its_seed_alone():
    graph = nx.karate_club_graph()
    assert np.array_equal(laid_out(graph, 1), laid_out(graph, 1))
    assert not np.allclose(laid_out(graph, 1), laid_out(graph, 2))


def placed(positions, radius=3.0, groups=None):
    """Labels 24 pixels wide on a plot of 200 by 100 pixels, and at 2, 4 and 8 times that."""
    scales, count = np.array([1.0, 2, 4, 8]), len(positions)
    views = Views(scales, np.outer(scales, [200, 100]), np.ones(4))
    sizes = np.full(count, radius), np.full(count, 12.0)
    return place_labels(np.array(positions), *sizes, views, np.zeros(count), groups)


def test_a_label_at_the_edge_turns_inwards():
    across = SIDES[placed([(0.99, 0.5), (0.01, 0.5)])["side"], 0]
    assert across.tolist() == [-1, 1]


def test_labels_give_way_to_earlier_ones_but_not_to_those_of_other_groups():
    shown = placed([(0.5, 0.5)] * 10)["min_scale"] == 1
    assert shown[:2].all()
    assert not shown[4:].any()
    assert (placed([(0.5, 0.5)] * 10, groups=np.arange(10))["min_scale"] == 1).all()


def test_zooming_in_labels_a_crowd():
    crowd = [(x, y) for x in np.linspace(0.4, 0.6, 6) for y in np.linspace(0.4, 0.6, 6)]
    scales = placed(crowd)["min_scale"]
    assert 0 < (scales == 1).sum() < 12
    assert scales.max() <= 8
