"""The parameters of the tables."""

from random import Random

from tokengrader.exercises.embeddings import COUNT_PARAMETERS
from tokengrader.questions import Draw, Kind, Slip, whole, wrong_answers

KIND = Kind.COMPUTE
TEXT = """A model has {pieces:,} pieces and a width of {width}. The number of rows is rounded up to
a multiple of {multiple:,}. Its input and output tables are {tying}. How many parameters do they
have in all?"""


def draw(random: Random) -> Draw:
    pieces, multiple = random.randrange(10_050, 60_000, 100), random.choice([500, 1000])
    width, is_tied = random.randrange(200, 1000, 100), random.random() < 0.5
    given = {"pieces": pieces, "width": width, "is_tied": is_tied, "multiple": multiple}
    rows = COUNT_PARAMETERS.reference(pieces, 1, True, multiple)
    wrong = wrong_answers(
        COUNT_PARAMETERS,
        given,
        Slip("The spare rows are parameters too.", multiple=1),
        Slip("Round up to the next multiple, and no further.", pieces=rows + 1),
        Slip("Round up, or the last pieces have no rows.", pieces=rows - multiple),
        Slip("Tied tables are one table, and untied tables are two.", is_tied=not is_tied),
        Slip("Round to the multiple that the question gives.", multiple=10 * multiple),
    )
    return Draw(
        TEXT.format(**given, tying="tied" if is_tied else "not tied"),
        COUNT_PARAMETERS.reference(*given.values()),
        wrong,
        f"{rows:,} rows × {width} columns × {'1 shared table' if is_tied else '2 tables'}.",
        whole,
        given,
    )
