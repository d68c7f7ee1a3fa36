"""A season's schedule as planning tools export it: one flight, on 13 and 17 May 2024."""

import pytest

from aerostrata import InputError
from tests.ingest.helpers import moves

HEADER = "Flight,From,To,STD,Start Date,End Date,Days"
ROW = "BA650,MAN,AMS,06:10,2024-05-13,2024-05-19,1...5.."
SOLD = ROW.replace("BA650", "AA5650")
OTHER = ROW.replace("BA650,MAN,AMS,06:10", "BA652,MAN,DUB,09:00")


@pytest.mark.parametrize(
    "lines",
    [
        [HEADER, ROW.replace("-13", "-13 00:00:00").replace("-19", "-19 00:00:00")],
        [HEADER.replace("From,To", "Dept Sta,Arvl Sta"), ROW],
        [f"Unnamed: 0,{HEADER}", f"0,{ROW}"],
        [
            HEADER.replace("Days", "Mon,Tue,Wed,Thu,Fri,Sat,Sun,Intl/Dom"),
            ROW.replace("1...5..", "X,,,,X,,,I"),
        ],
        [f"{HEADER},Operating Flight", f"{ROW},", f"{SOLD},BA650"],
        [f"{HEADER},Service Type", f"{ROW},J", f"{OTHER},V"],
    ],
)
def test_only_the_flight_itself_counts(reads, lines):
    assert moves(reads("\n".join(lines))) == [f"MAN out 2024-05-{day} 06:10" for day in (13, 17)]


def test_dates_that_are_excepted_are_asked_about(reads):
    with pytest.raises(InputError, match="seems to limit the days"):
        reads(f"{HEADER},Except Dates\n{ROW},2024-05-17\n{OTHER},")


def test_codeshares_may_name_their_operator_in_words(reads):
    flown = [ROW.replace("650", f"6{hour}").replace("06:", f"{hour}:") for hour in range(10, 20)]
    sold = [f"{row.replace('BA', 'AA5')},British Airways" for row in flown[:4]]
    text = "\n".join([f"{HEADER},Operated By", *(f"{row}," for row in flown), *sold])
    assert len(moves(reads(text))) == 20
