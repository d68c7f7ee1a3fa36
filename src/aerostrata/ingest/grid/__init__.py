"""From the cells of a sheet to plain tables: a header, then a row for each record."""
