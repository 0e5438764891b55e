"""What BERT's tokenizer loses."""

from random import Random

from tokencourse import load_tokenizer
from tokengrader.questions import Draw, Kind, Wrong, code

KIND = Kind.PREDICT
TEXT = """BERT's uncased tokenizer puts a text into lower case, strips its accents, and makes one
space of any run of white space. Which of these texts comes back unchanged, when it is encoded and
then decoded?"""
PLAIN = ["green", "table", "river", "stone", "paper", "music", "light", "hotel", "piano", "metro"]
ACCENTS = {"e": "é", "a": "à", "o": "ô", "i": "î", "u": "ü"}


def damaged(random: Random, words: list[str]) -> list[Wrong]:
    """Return texts that each have one thing that the tokenizer loses."""
    text, at = " ".join(words), random.randrange(3)
    capital = " ".join(each.title() if n == at else each for n, each in enumerate(words))
    vowel = random.choice([place for place, letter in enumerate(text) if letter in ACCENTS])
    return [
        Wrong(capital, "The capital is lost."),
        Wrong(text[:vowel] + ACCENTS[text[vowel]] + text[vowel + 1 :], "The accent is lost."),
        Wrong(text.replace(" ", "  ", 1), "The two spaces become one."),
    ]


def draw(random: Random) -> Draw:
    bert = load_tokenizer("bert")

    def some_words() -> list[str]:
        return [*random.sample(PLAIN, 2), random.choice(["no", "one", "seven", "ninety"])]

    texts = [Wrong(" ".join(some_words()), "")]
    texts += [random.choices(damaged(random, some_words()), [3, 3, 1])[0] for _ in range(6)]
    [key] = [text for text, _ in texts if bert.decode(bert.encode(text)) == text]
    return Draw(
        TEXT,
        key,
        texts[1:],
        "It has no capital, no accent and only single spaces. None of the others has an unknown "
        "token either, which is why an audit makes round trips.",
        code,
    )
