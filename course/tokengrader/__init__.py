"""What only staff may have: references, hidden tests, the judge and the grading tools."""
