"""A local page on which to drop files and ask questions. Its forms come from `commands`.

`web/` serves the browser, `workspace` remembers what the user has done, and `worker` runs the
API in a process that can be ended at any time.
"""
