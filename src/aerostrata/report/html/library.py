"""The chart library (Vega, Vega-Lite and Vega-Embed) as one script."""

import contextlib
import functools
import gzip
import importlib.metadata
import logging
import zlib

import platformdirs
import vl_convert

from aerostrata.report.whole_file import write_whole

log = logging.getLogger(__name__)

# The bundle is an ES module, which browsers will not load from a local file, so it is wrapped as a
# classic script.
_WRAPPER = """/* Vega, Vega-Lite and Vega-Embed: (c) University of Washington Interactive Data Lab,
BSD 3-Clause licence. D3: (c) Mike Bostock, ISC licence. */
(() => {"use strict"; %s
})();
"""


@functools.cache
def chart_library() -> str:
    """The script, ready for a script element or a file."""
    return _WRAPPER % _bundle()


def _bundle() -> str:
    """Bundling takes seconds, so the result is kept in the user's cache folder."""
    release = importlib.metadata.version("vl-convert-python")
    path = platformdirs.user_cache_path("aerostrata") / f"vl-convert-{release}.js.gz"
    # Gzip's checksum detects a damaged cache, which is then rebuilt.
    with contextlib.suppress(OSError, EOFError, zlib.error):
        if script := gzip.decompress(path.read_bytes()).decode():
            return script
    log.info("Bundling the chart library")
    script = vl_convert.javascript_bundle(None)  # type: ignore[arg-type]
    # If the cache cannot be written, the next run simply bundles again.
    with contextlib.suppress(OSError):
        write_whole(path, gzip.compress(script.encode(), 1))
    return script
