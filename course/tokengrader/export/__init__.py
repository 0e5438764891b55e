"""Results as tables of our own, or in a copy of an LMS's file."""
