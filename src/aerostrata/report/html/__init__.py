"""The components, theme and templates from which every report page is built."""
