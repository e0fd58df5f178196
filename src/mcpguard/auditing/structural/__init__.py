"""The structural track: each constraint of the schema, put to an SDK on the wire."""
