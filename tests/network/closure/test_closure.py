from dataclasses import asdict
from itertools import permutations

import networkx as nx
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aerostrata.core.errors import InputError
from aerostrata.network.closure import critical
from aerostrata.network.closure.closure import closure
from aerostrata.network.closure.critical import critical_airports
from aerostrata.network.graph import path_lengths
from tests.network.graphs import by_airport, flown, random_graphs, star, world


def closed_down(graph, closed):
    """The graph with these airports left in it, unlinked."""
    return nx.restricted_view(graph, [], list(graph.edges(closed))).copy()


def test_closing_anchorage_cuts_off_what_networkx_says(shared):
    graph = world(shared)
    before = max(nx.connected_components(graph), key=len)
    graph.remove_node("ANC")
    expected = before - max(nx.connected_components(graph), key=len) - {"ANC"}
    result = closure(shared / "data/networks/routes.dat", "panc")
    assert result.closed == ("ANC",)
    assert set(result.affected.filter("cut_off")["airport"]) == expected != set()
    assert result.impact.share_of_flights_lost is None


@given(random_graphs(), st.sets(st.sampled_from(["N00", "N01", "N02"]), min_size=1))
def test_journeys_and_efficiency_equal_networkx(graph, closed):
    result, rest = closure(graph, closed), graph.subgraph(set(graph) - closed).copy()
    old, new = dict(nx.shortest_path_length(graph)), dict(nx.shortest_path_length(rest))
    changes = {node: [0, 0, 0] for node in rest}
    for a, b in permutations(rest, 2):
        extra = new[a][b] - old[a][b] if b in new[a] else 0
        changes[a][0] += b in old[a] and b not in new[a]
        changes[a][1] += extra > 0
        changes[a][2] += extra
    rows = result.affected["airport", "destinations_lost", "journeys_longer", "extra_legs"].rows()
    assert all(changes[airport] == found for airport, *found in rows)
    assert {node for node in rest if changes[node][1]} <= set(result.affected["airport"])
    totals = [sum(change[i] for change in changes.values()) // 2 for i in range(3)]
    expected = dict(
        zip(["journeys_lost", "journeys_longer", "extra_legs"], totals, strict=True)
    ) | {
        "efficiency_before": nx.global_efficiency(graph),
        "efficiency_after": nx.global_efficiency(closed_down(graph, closed)),
        "efficiency_of_rest": nx.global_efficiency(rest),
        "share_of_flights_lost": 1 - rest.size("flights") / graph.size("flights"),
    }
    assert {key: asdict(result.impact)[key] for key in expected} == pytest.approx(expected)


def test_who_is_cut_off_and_who_goes_the_long_way():
    graph = flown(A_H=10, B_H=10, H_T=5, A_C=30, C_D=1, D_B=4, X_Y=40)
    result = closure(graph, "h")
    columns = ("airport", "cut_off", "journeys_longer", "share_of_flights_lost")
    assert result.affected[columns].rows() == [
        ("T", True, 0, 1),
        ("B", False, 1, 10 / 14),
        ("A", False, 1, 0.25),
    ]
    assert result.impact.share_of_flights_lost == 0.25


def test_a_closed_hub_cuts_off_every_spoke():
    result = closure(star(5), "HUB")
    assert (result.impact.cut_off, result.impact.efficiency_fall) == (5, 1)


def test_every_airport_can_be_closed():
    result = closure(star(1), "HUB,S0")
    assert (result.affected.height, result.impact.efficiency_after) == (0, 0)


def test_an_unknown_airport_is_refused():
    with pytest.raises(InputError, match="ZZZ is not in this network, which has HUB"):
        closure(star(3), "HUB,ZZZ")


def test_sources_in_several_blocks(monkeypatch):
    monkeypatch.setattr(path_lengths, "BLOCK_SOURCES", 70)
    monkeypatch.setattr("aerostrata.network.closure.closure.BLOCK_SOURCES", 70)
    impact = closure(nx.cycle_graph(301), "0").impact
    assert impact.efficiency_before == pytest.approx(nx.global_efficiency(nx.cycle_graph(301)))
    assert impact.journeys_longer == 149 * 150 // 2


@pytest.mark.parametrize("seed", range(4))
def test_the_ranking_equals_networkx(seed):
    graph = nx.relabel_nodes(nx.gnm_random_graph(40, 45 + 15 * seed, seed=seed), str)
    result, whole = critical_airports(graph), nx.global_efficiency(graph)
    falls = {node: 1 - nx.global_efficiency(closed_down(graph, [node])) / whole for node in graph}
    assert result.exact
    assert by_airport(result.ranking, "efficiency_fall") == pytest.approx(falls)
    assert result.ranking["efficiency_fall"].is_sorted(descending=True)
    for airport, cut_off in result.ranking["airport", "cut_off"].rows():
        assert cut_off == closure(graph, airport).impact.cut_off

    order = result.ranking["airport"].to_list()
    left = (nx.global_efficiency(closed_down(graph, order[:n])) for n in range(41))
    assert result.halved_after["targeted"] == sum(efficiency > whole / 2 for efficiency in left)

    for point in result.curves.filter(strategy="targeted")[:-1].iter_rows(named=True):
        left = closed_down(graph, result.ranking["airport"][: point["closed"]].to_list())
        assert point["efficiency"] == pytest.approx(nx.global_efficiency(left) / whole)
        assert point["connected"] == max(map(len, nx.connected_components(left))) / 40


@given(random_graphs(most=25))
def test_the_fall_in_efficiency_of_each_closure_equals_networkx(graph):
    whole = nx.global_efficiency(graph)
    falls = {node: 1 - nx.global_efficiency(closed_down(graph, [node])) / whole for node in graph}
    ranking = critical_airports(graph).ranking
    assert by_airport(ranking, "efficiency_fall") == pytest.approx(falls)
    assert ranking["flights_lost"].is_sorted(descending=True)


def test_half_the_worlds_efficiency_is_gone_after_83_closures(shared):
    assert critical_airports(shared / "data/networks/routes.dat").halved_after["targeted"] == 83


def test_traffic_ranks_a_busy_airport_above_the_stem_of_a_thin_chain():
    graph = flown(H_A=500, H_B=400, A_B=100, A_S=1, S_T=1, T_U=1, T_V=1, T_W=1)
    assert critical_airports(graph).ranking["airport"][0] == "H"
    assert critical_airports(graph, weight="links").ranking["airport"][0] == "T"


def test_nearby_airports_at_most_double_the_routes_that_they_fly():
    graph = flown(
        JFK_ORD=100, JFK_LHR=50, JFK_BOS=10, LGA_ORD=50, EWR_ORD=30, EWR_BOS=40, PHL_LHR=9
    )
    # Chicago: 50 + 30 of 100. Boston: all 10. London: none, since Philadelphia is 150 km away.
    assert closure(graph, "JFK").impact.share_carried_nearby == 90 / 160
    assert by_airport(critical_airports(graph).ranking, "share_carried_nearby")["JFK"] == 90 / 160
    assert closure(graph, "JFK,LGA").impact.share_carried_nearby == pytest.approx(40 / 210)
    assert closure(graph, "JFK", weight="links").impact.share_carried_nearby == 2 / 3


def test_seats_and_passengers_lost():
    graph = nx.Graph()
    graph.add_edge("A", "H", flights=2, seats=300, passengers=100)
    graph.add_edge("A", "B", flights=8, seats=100, passengers=100)
    result = closure(graph, "H")
    assert (result.impact.seats_lost, result.impact.share_of_seats_lost) == (300, 0.75)
    assert (result.weight, result.impact.share_of_passengers_lost) == ("passengers", 0.5)
    assert result.affected["airport", "passengers_lost"].rows() == [("A", 100)]


def test_targeted_closures_harm_a_hub_network_more_than_random_ones():
    curves = critical_airports(nx.barabasi_albert_graph(100, 1, seed=0)).curves
    early = dict(curves.filter(closed=7)["strategy", "efficiency"].rows())
    assert early["targeted"] < early["random"] / 3
    ends = curves.filter(pl.col("share_closed").is_in([0.0, 1.0]))
    assert ends["connected", "efficiency"].rows() == [(1, 1), (0, 0)] * 3


def test_a_sampled_ranking_says_so_and_is_close(monkeypatch):
    graph = nx.barabasi_albert_graph(300, 2, seed=0)
    exact = critical_airports(graph).ranking.head(3)
    for name, value in {"MAX_EXACT_WORK": 0, "MIN_ORIGINS": 128}.items():
        monkeypatch.setattr(critical, name, value)
    result = critical_airports(graph)
    assert not result.summary()["exact"]
    assert any("sampled from 128 of 300" in note for note in result.notes)
    falls = by_airport(result.ranking, "efficiency_fall")
    assert [falls[a] for a in exact["airport"]] == pytest.approx(
        list(exact["efficiency_fall"]), rel=0.2
    )


# Three connections change at Chicago and one at St Louis. Boston to Denver has both ways.
TIMETABLE = """carrier,origin,destination,scheduled_departure,scheduled_arrival
XA,BOS,ORD,2024-03-01 07:00,2024-03-01 09:00
XA,LGA,ORD,2024-03-01 07:00,2024-03-01 08:30
XA,ORD,DEN,2024-03-01 10:00,2024-03-01 11:30
XA,ORD,SEA,2024-03-01 12:45,2024-03-01 15:00
XB,BOS,STL,2024-03-01 07:00,2024-03-01 09:00
XB,STL,DEN,2024-03-01 10:00,2024-03-01 11:00
XB,DEN,BOS,2024-03-01 17:00,2024-03-01 23:00
XB,SEA,LAX,2024-03-01 17:00,2024-03-01 20:00
XB,LAX,LGA,2024-03-01 07:00,2024-03-01 15:00
"""


def test_connections_lost_are_those_that_start_change_or_end_there(tmp_path):
    (file := tmp_path / "timetable.csv").write_text(TIMETABLE)
    impact = closure(file, "ORD").impact
    assert (impact.connections_lost, impact.share_of_connections_lost) == (3, 0.75)
    assert impact.share_connected_elsewhere == 1 / 3
    lost = by_airport(critical_airports(file).ranking, "connections_lost")
    assert lost == {"ORD": 3, "DEN": 3, "BOS": 3, "STL": 1, "LGA": 1, "SEA": 1, "LAX": 0}


def test_guarulhos_is_brazils_costliest_closure(shared):
    ranking = critical_airports(shared / "data/vra/vra_2020_10.csv", country="BR").ranking
    assert ranking["airport", "share_of_flights_lost"].row(0) == (
        "SBGR",
        pytest.approx(0.31, abs=0.01),
    )


def test_the_far_end_of_a_one_sided_file_is_seen_in_part_and_not_cut_off(shared):
    result = closure(shared / "data/vra/vra_2020_10.csv", "GRU")
    assert by_airport(result.airports, "status")["LSZH"] == "seen in part"
    assert set(result.affected.filter("cut_off")["country"]) == {"BR"}


@pytest.mark.parametrize(
    ("file", "far_end"),
    [("networks/t100_international.csv", "ATH"), ("bts/detailed_jfk_departures.csv", "LAX")],
)
def test_a_one_sided_list_or_log_cuts_nobody_off(shared, file, far_end):
    result = closure(shared / "data" / file, "NYC", metro=True)
    assert by_airport(result.airports, "status")[far_end] == "seen in part"
    assert result.impact.cut_off == 0
