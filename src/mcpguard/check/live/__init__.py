"""A running server: a walk by a well-behaved client, then the library's scenarios."""
