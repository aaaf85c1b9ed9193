"""People's decisions about pairs, and the queue of pairs still to decide."""
