"""Hold an answer on the site to the grader's Python, which is older than the browser's."""
