"""Real sentences that show a word in a context.

A build stores no link from a count back to its sentences, as that would slow every build. So they
are found again, by the code that counted them: `quoter` scans the stored shards and stops once it
has enough, and `index` does one whole scan ahead, after which a sentence takes constant time.
"""
