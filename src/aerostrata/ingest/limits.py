"""Limits on input. Past one, a file is refused. `counts` has run at each size within 6 GB."""

FIRST_YEAR = 1930
LAST_YEAR = 2099
SPAN_YEARS = 100
AIRPORT_DAYS = 50_000_000
# Flight files shrink about tenfold, and tables of zeros a hundredfold.
EXPANSION = 500
EXPANSION_FREE_BYTES = 32 << 20
LINE_BYTES = 1 << 20
PERIOD_YEARS = 5
DATED_LEGS = 30_000_000
STOPS = 30
# The cells of the table that a JSON list makes.
SHEET_CELLS = 20_000_000
# A workbook's reader holds every cell between the first and the last, filled or not. The busiest
# month of BTS's widest table has 120 columns and about 720,000 rows.
WORKBOOK_CELLS = 90_000_000
JSON_BYTES = 350_000_000
