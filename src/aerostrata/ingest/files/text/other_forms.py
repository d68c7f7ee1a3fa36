"""Forms that are known and not read, so that a refusal can name them."""

import re

from aerostrata.ingest.files.sheet import UnrecognisedError

_AS_TABLE = "Export it as a table, with a row for each flight or route."
# What the start of the text looks like, what it is, and the way out.
_FORMS = (
    (
        r"(?m)\n(SIR|SCR|SMA|SAL|SAQ|SHL|WCR|WIR|GCR)\s*$(\n.*){0,3}\n([SW]\d\d|/(FLT|REG))\s*$",
        "an IATA slot message",
        "Ask the coordinator for the season as a table with periods and weekdays, or as SSIM "
        "chapter 7.",
    ),
    (
        r"(?m)\n(SSM|ASM)\s*\n(UTC|LT)\s*$",
        "an IATA schedule change message",
        "Give the whole schedule, as SSIM chapter 7 or as a table.",
    ),
    (r"\nMVT\s*\n\w{2,3}\d+\w?/\d\d", "an IATA movement message", _AS_TABLE),
    (r"(?i)\A\s*(\*vertices|\*network|graph\s*\[)", "a graph file", _AS_TABLE),
    (r"<(?i:graphml|gexf)\b", "a graph file", _AS_TABLE),
    (
        r"(?i)\A\s*<(\?xml|!doctype|html|table)\b",
        "a web page or XML",
        "If a spreadsheet opens it, save it from there as a workbook or as CSV.",
    ),
    (r"\A\s*(//|/\*|```).*\s+[\[{]", "JSON with a comment or a fence", "Delete its first line."),
    (r"\A\n%PDF-", "a PDF document", _AS_TABLE),
)


def refuse_other_forms(start: str) -> None:
    for pattern, form, remedy in _FORMS:
        if re.search(pattern, f"\n{start}"):
            raise UnrecognisedError(f"it is {form}, a form that is not read.", remedy)
