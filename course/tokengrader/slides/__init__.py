"""A lecture's slides, made from a lesson: lesson -> outline -> budget -> page -> folder."""
