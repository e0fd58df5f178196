"""The checks, one file per page of the specification."""
