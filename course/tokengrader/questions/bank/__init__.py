"""The course's questions: a folder for each chapter, and a module for each question."""
