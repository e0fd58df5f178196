"""The behavioral track: the rules of the prose, held against an SDK."""
