"""What a student gets back. It is drawn from results and answers, and has no test source."""
