"""The kernel of an audit. It knows no programming language."""
