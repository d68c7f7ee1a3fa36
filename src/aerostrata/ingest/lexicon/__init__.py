"""Every word that the reader knows, kept as data in `lexicon.tsv`, and what cells mean by them."""
