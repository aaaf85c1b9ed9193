"""Finding words in a build's text, for concordances, word sketches and example sentences.

A build stores no link from a count back to its sentences, and no second copy of its text. `index`
scans the stored shards' codes, `patterns` matches what users type, and `uses` runs the code that
counted a word's contexts again, on the sentences that have the word.
"""
