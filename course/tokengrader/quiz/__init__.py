"""Quizzes on paper, for Canvas and for Moodle, and the lessons' drills."""
