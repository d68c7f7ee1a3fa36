import csv
import json
from pathlib import Path

import polars as pl
import pytest

from aerostrata.traffic import read
from tests.planning.forecast.simulated import FIVE, at, busy_log, day, departures


@pytest.fixture
def log(tmp_path):
    busy_log(60).write_csv(tmp_path / "log.csv")
    return "log.csv"


def reads_back(path):
    written = pl.read_csv(path)
    return read(path).movements(minutes=1440)["departures"].sum() == written["departures"].sum() > 0


def test_match_writes_its_files_and_keeps_text_as_text(cli, log):
    departures(at(62, "09:10", 40)).write_csv("plan.csv")
    notes = {"date": [day(n) for n in range(63)], "=note": "=1+1"}
    pl.DataFrame(notes).write_csv("notes.csv")
    options = ["--schedule", "plan.csv", "--context", "notes.csv", "--capacity", 20, "-o", "out"]
    run = cli("match", log, "--airport", "fra", "--date", day(62), "--to", day(59), *options)
    assert run.exit_code == 0
    assert "likely to be exceeded in 09:00-09:59" in run.output
    assert pl.read_csv("out/forecast.csv").columns[:5] == FIVE
    assert reads_back("out/forecast.csv")
    with Path("out/matches.csv").open() as file:
        assert {row["'=note"] for row in csv.DictReader(file)} == {"'=1+1"}
    assert Path("out/report.html").exists()


def test_a_schedule_with_no_end_runs_to_the_date_asked_for(cli, log):
    schedule = Path(__file__).parents[2] / "ingest/traps/ssim_open_ended.ssim"
    words = ["--airport", "FRA", "--date", "2025-01-08", "--schedule", schedule, "--no-report"]
    run = cli("match", log, *words, "-o", "out")
    assert run.exit_code == 0, run.output
    assert pl.read_csv("out/forecast.csv")["basis"].str.starts_with("schedule").all()


def test_backtest_writes_its_files(cli, log):
    assert cli("backtest", log, "--airport", "FRA", "-o", "out").exit_code == 0
    summary = json.loads(Path("out/summary.json").read_text())
    methods = ["match", "last_week", "median_of_four", "schedule"]
    assert list(summary["mean_absolute_error"]["departures"]) == methods
    assert summary["days"] == 4
    assert reads_back("out/forecasts.csv")


@pytest.mark.parametrize(
    "words",
    [
        ["match", "--date", "2023-01-03"],
        ["match", "--date", "2023-03-05", "--schedule", "absent.csv"],
        ["match", "--date", "2023-03-05", "--context", "absent.csv"],
        ["backtest", "--days-ahead", "1"],
        ["match", "--date", "2023-03-05", "--capacity", "plenty"],
    ],
)
def test_bad_input_writes_nothing(cli, log, words):
    run = cli(*words, log, "--airport", "FRA", "-o", "out")
    assert run.exit_code == 2
    assert words[-1] in run.output
    assert not Path("out").exists()
