"""The specification as input: finding it, its schema, its prose and our ledger."""
