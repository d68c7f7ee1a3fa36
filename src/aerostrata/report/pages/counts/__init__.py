"""The answer of `counts`, which has no report."""
