"""What the points count for: the instructor's rules and exceptions, read and checked."""
