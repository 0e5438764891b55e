"""An LMS's download into submitted/."""
