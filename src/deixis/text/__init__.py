"""Raw text: words, sentences and the closed word classes of English."""
