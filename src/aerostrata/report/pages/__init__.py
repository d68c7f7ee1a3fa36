"""A folder for each analysis, whose `page.page(result)` builds the report's `Page`."""
