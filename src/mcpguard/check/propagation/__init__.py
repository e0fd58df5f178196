"""``check --propagation``: which gaps of its SDK a server has inherited."""
