# Import nothing here: if this file fails to load, nbgrader falls back to its stock grader.
c = get_config()

c.CourseDirectory.course_id = "tokencourse"
c.CourseDirectory.ignore = [
    ".ipynb_checkpoints",
    "*.pyc",
    "__pycache__",
    "feedback",
    "grading.json",
]

here = __file__.removesuffix("nbgrader_config.py")
if "%" in here or "?" in here:  # they have a meaning in the gradebook's address
    c.CourseDirectory.db_url = "sqlite:///{}gradebook.db?timeout=60".format(
        here.replace("%", "%25").replace("?", "%3F")
    )

# A folder beside this file needs no root. On JupyterHub, name one that the students share.
c.Exchange.root = here + "exchange"

# Writes the points of each cell's metadata into the students' headings.
c.GenerateAssignment.preprocessors.prepend(["tokengrader.notebooks.points.ShowPoints"])

# The judge. It serves `tokengrader grade`, `nbgrader autograde` and the Formgrader alike.
c.Autograde.pre_convert_hook = "tokengrader.grading.plugins.expect_any_name"
c.Autograde.exporter_class = "tokengrader.grading.plugins.SubmissionExporter"
c.Autograde.sanitize_preprocessors = ["tokengrader.grading.plugins.Rebuild"]
c.Autograde.autograde_preprocessors = [
    "tokengrader.grading.plugins.Judge",
    "tokengrader.policy.term.LatePenalties",
]
c.GenerateFeedback.exporter_class = "tokengrader.grading.feedback.FeedbackExporter"

# A function that fails only because it calls a wrong one keeps its points.
c.Judge.carry_marks = True

# Settings that you may want:
# c.Bundle.address = "https://..."  # where Colab can fetch the students' zip
# c.Bundle.held_back = ["03-byte-level"]  # no bundle or site has these assignments
# c.Policy.due = {"02-bpe": "2027-03-01 17:00 Europe/London"}
# c.Policy.late_percent = 10  # of the maximum, for each day begun
# c.Policy.grace_minutes = 15
# c.Policy.free_days = 3  # for each student, over the term
# c.Policy.weights = {"01-text": 1, "02-bpe": 2}
# c.Policy.exercises = {"02-bpe": {"decode": "drop", "best_pair": "full", "train_bpe": 25}}
# c.Limits.call_seconds = 20
# c.Judge.sandbox = False  # students' code then runs with all your rights
