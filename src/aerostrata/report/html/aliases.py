"""Alternative names for the airports on a page, which the page's search boxes accept."""

import polars as pl

from aerostrata.reference.airports import Places
from aerostrata.report.html.parts import DetailPanel, Page, Table

_CODE_COLUMNS = ("airport", "origin", "destination")


def airport_aliases(page: Page) -> dict[str, list[str]]:
    """Map each airport code on the page to [its other code (IATA or ICAO), name, city]."""
    codes = {
        code
        for part in page.parts()
        if isinstance(part, Table | DetailPanel)
        for name in _CODE_COLUMNS
        if name in part.rows
        for code in part.rows[name].cast(pl.String).drop_nulls().unique()
    }
    if not codes:
        return {}
    other = pl.when(pl.col("code") == pl.col("icao")).then("iata").otherwise("icao")
    known = Places().lookup(sorted(codes)).drop_nulls("name")
    rows = known.select("code", other.alias("other"), "name", "city").fill_null("").rows()
    return {code: aliases for code, *aliases in rows}
