"""What a course folder keeps: attempts, records and the gradebook. It knows formats, no rules."""
