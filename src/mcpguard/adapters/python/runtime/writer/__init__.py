"""Writes an application as ordinary SDK code. The puppet runs that code, and a PoC shows the same.

The code may use the names of ``imports.py`` and of ``../harness.py``. What a scenario says enters it only as
literals, and as names that are checked to be plain identifiers.
"""
