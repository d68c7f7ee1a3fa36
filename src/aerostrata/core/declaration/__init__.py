"""How a function's signature declares its command, its form in the app and its manual entry.

```python
@command("review", AT_AN_AIRPORT, Form("What happened on a day?", "The day against its plan."))
def review_day(
    traffic: Annotated["Traffic | Input", DATED_FILES],
    airport: Airport = None,
    *,
    top: Annotated[int, Option("Similar days", "How many to list.")] = 5,
) -> Review:
    '''The first line of the docstring is the command's help.'''
```

`--help` reads a signature without importing its module (see `commands.catalogue`), and imports only
the names that stand unquoted in it. So quote any type whose module needs Polars or NumPy.
"""
