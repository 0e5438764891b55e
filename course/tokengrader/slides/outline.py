"""The rules that turn a lesson's sections into slides. Prose is quoted, and never reworded."""

import re
from dataclasses import replace
from itertools import pairwise

from tokengrader.slides import prose
from tokengrader.slides.code import explaining_code, given_values
from tokengrader.slides.lesson import OUTPUTS, Block, Kind, Section, panels
from tokengrader.slides.slide import Slide, Step, Worth

LEFT_OUT = ("drills", "further reading")
SUMMARY = "summary"
LIST_WORDS = 75  # on one slide
FEW_WORDS = 30  # over a plot, a table or a list, which needs the room
DEFINING_CAPTION_WORDS = 42  # a caption runs on this far to name what the output showed
# Advice to someone who reads alone: where to pause, what to read first, where a term is defined.
_FOR_A_READER = re.compile(r"glossary\.md\)|^> \*\*End of the \w+ sitting|starting here")
_LIST_ITEM = re.compile(r"^(?=[-*+] |\d+[.)] )", re.M)
_EXERCISE_NUMBER = re.compile(r"^\*\*\d+\.\*\*\s*")
_ABOUT_THE_PAGE = re.compile(r" ?On a narrow screen[^.]*\.")
# How a question says where its data is: in the last output, in the next, or in the code.
_POINTS_BACK = re.compile(r"\babove\b")
_MAY_POINT_BACK = re.compile(r"^And\b|\b(here|this)\b")
_POINTS_AHEAD = re.compile(
    r"\b(With the \w+ below|From (their|these)|These are|Here is every|Look (at|for)|by eye)\b"
)
_POINTS_AT_CODE = re.compile(r"\b(this|these|here|our)\b", re.I)


def outline(sections: list[Section]) -> list[Step]:
    """Turn a lesson's sections into steps of slides. Drills and further reading are left out."""
    steps = _opening(sections[0])
    for before, section in pairwise(sections):
        if (section.parent or section.title).lower() not in LEFT_OUT:
            ends_in_setup = [block for block in before.blocks[-1:] if block.kind is Kind.SETUP]
            blocks = ends_in_setup + section.blocks
            steps += _SectionOutline(replace(section, blocks=blocks), steps).build()
    return steps


def _opening(section: Section) -> list[Step]:
    """The title with the lesson's first paragraph, then the goals, then any first puzzle."""
    blocks = [block for block in section.blocks if not _FOR_A_READER.search(block.source)]
    title = Slide("title", section.title)
    if blocks and blocks[0].kind is Kind.PARAGRAPH:
        first = blocks.pop(0).source
        title.text = prose.closing(first)
        title.notes.append(first)
    steps = [Step(Worth.ESSENTIAL, [title])]
    return steps + _SectionOutline(Section(section.title, blocks=blocks), steps).build()


class _SectionOutline:
    """Goes through a section once. Paragraphs wait until we know what they lead to."""

    def __init__(self, section: Section, earlier: list[Step]) -> None:
        self.heading = " · ".join(filter(None, [section.parent, section.title]))
        self.is_summary = section.title.lower() == SUMMARY
        self.blocks = [block for block in section.blocks if not _FOR_A_READER.search(block.source)]
        self.earlier = earlier
        self.steps: list[Step] = []
        self.waiting: list[str] = []
        self.setup = ""  # code since the last output
        self.uncaptioned: Slide | None = None  # an output that the next paragraph may explain

    def build(self) -> list[Step]:
        for block in self.blocks:
            if block.kind is Kind.PARAGRAPH:
                self.waiting.append(block.source)
            elif block.kind is Kind.SETUP:
                self.setup = block.source
            elif block.kind in OUTPUTS:
                self._add_output(block)
            elif block.kind is Kind.EXERCISE:
                self._add_exercise(block)
            else:
                self._add_display(block)
        self._place_paragraphs()
        if len(self.steps) > 1 and self.steps[0].worth is Worth.REMARK:
            remark = self.steps.pop(0)  # it sets the scene for the next step, and goes with it
            self.steps[0].slides[:0] = remark.slides
        for step in self.steps:
            shown = " ".join(f"{slide.text} {slide.answer}" for slide in step.slides)
            if prose.has_bold(shown) and step.worth is not Worth.FURTHER_EXERCISE:
                step.worth = max(step.worth, Worth.DEFINITION)
        if self.steps:
            best = max(self.steps, key=lambda step: step.worth)
            best.worth = max(best.worth, Worth.DEFINITION)  # so that no section is lost
        return self.steps

    def _add(self, worth: Worth, *slides: Slide) -> None:
        self.steps.append(Step(Worth.ESSENTIAL if self.is_summary else worth, list(slides)))

    def _add_output(self, block: Block) -> None:
        is_play, is_printed = block.kind is Kind.PLAY, block.kind is Kind.PRINTED
        lead = self._take_lead(may_ask=not is_play)
        code = explaining_code(block.source) if is_printed else ""
        layout = "play" if is_play else "result"
        slides = [Slide(layout, self.heading, "", code, html) for html in panels(block.result)]
        if lead and not is_play and prose.has_open_question(lead[0]):
            slides = self._prediction(block, lead, slides)
            worth = Worth.PRINTED_PREDICTION if is_printed else Worth.PICTURE_PREDICTION
        else:
            has_little_room = is_play or "<img" in block.result
            most_words = FEW_WORDS if has_little_room else prose.MOST_WORDS
            slides[0].text = self._introduce(lead, slides[0], most_words)
            worth = Worth.PRINTED_RESULT if is_printed else Worth.PICTURE
        self._add(Worth.ESSENTIAL if is_play else worth, *slides)
        self.setup = ""
        self.uncaptioned = None if is_play else slides[-1]

    def _introduce(self, lead: list[str], slide: Slide, most_words: int = prose.MOST_WORDS) -> str:
        """Return the words to put over a block. A definition that they miss gets its own slide."""
        if not lead:
            return ""
        paragraph = _ABOUT_THE_PAGE.sub("", lead[0])
        words = prose.closing(paragraph, most_words)
        if prose.has_bold(rest := paragraph.removesuffix(words)):
            self._add_idea(Worth.DEFINITION, rest)
            slide.notes.append(words)
        else:
            slide.notes += lead
        return words

    def _prediction(self, block: Block, lead: list[str], results: list[Slide]) -> list[Slide]:
        """Return a slide that asks, and after it those that show what happens."""
        before, question, after = prose.split_at_question(lead[0])
        ask = Slide("predict", self.heading, question=f"{question}\n\n{after}")
        ask.text = self._introduce([before], ask)
        ask.notes += [f"{question} {after}", *lead[1:]]
        if _POINTS_AHEAD.search(lead[0]) and len(results) == 1:
            ask.output = block.result  # it is the data, and the next paragraph will answer
            return [ask]
        ask.code = results[0].code
        if not ask.code and _POINTS_AT_CODE.search(lead[0]):
            ask.code = given_values(f"{self.setup}\n{block.source}")
        if _POINTS_BACK.search(lead[0]):
            ask.output = _last_output(self.earlier + self.steps)
        elif _MAY_POINT_BACK.search(question) and not ask.code:
            ask.output = _last_output(self.steps)
        results[0].text = question
        return [ask, *results]

    def _add_exercise(self, block: Block) -> None:
        self._place_paragraphs()
        question = _EXERCISE_NUMBER.sub("", block.source)
        slide = Slide("exercise", self.heading, question, answer=block.result, notes=[block.result])
        self._add(Worth.FURTHER_EXERCISE if self.steps else Worth.ESSENTIAL, slide)

    def _add_display(self, block: Block) -> None:
        lead = self._take_lead(may_ask=False)
        parts = _list_in_parts(block.source) if block.kind is Kind.LIST else [block.source]
        slides = [Slide("display", self.heading, part) for part in parts]
        is_large = block.kind is Kind.LIST or block.source.startswith("|")
        most_words = FEW_WORDS if is_large else prose.MOST_WORDS
        slides[0].text = f"{self._introduce(lead, slides[0], most_words)}\n\n{parts[0]}"
        if block.kind is Kind.LIST:
            for slide, part in zip(slides, parts, strict=True):
                slide.notes.append(part)
        self._add(Worth.PICTURE if block.source.startswith("|") else Worth.DEFINITION, *slides)

    def _add_idea(self, worth: Worth, paragraph: str) -> None:
        text = "\n\n".join(prose.key_sentences(paragraph))
        self._add(worth, Slide("idea", self.heading, text, notes=[paragraph]))

    def _take_lead(self, *, may_ask: bool) -> list[str]:
        """Return the paragraphs that lead to the next block, and place those before them."""
        count = 1
        if may_ask and len(self.waiting) > 1 and not prose.has_open_question(self.waiting[-1]):
            earlier = self.waiting[-2]
            if prose.has_open_question(earlier) and prose.tells_to_wait(earlier):
                count = 2
        lead, self.waiting = self.waiting[-count:], self.waiting[:-count]
        if lead and self.uncaptioned and not self.waiting:
            # One paragraph both explains the last output and leads to the next block.
            first, *others = prose.sentences(lead[0])
            if len(others) >= 2 and not prose.asks(first):
                self.waiting, lead[0] = [first], " ".join(others)
        self._place_paragraphs()
        return lead

    def _place_paragraphs(self) -> None:
        """Each goes to the notes of the slide before it, unless it is worth a slide of its own."""
        for paragraph in self.waiting:
            # A paragraph that opens in bold starts a new point.
            if self.uncaptioned and not paragraph.startswith("**"):
                paragraph = self._caption(self.uncaptioned, paragraph)
            self.uncaptioned = None
            if prose.has_bold(paragraph):
                self._add_idea(Worth.DEFINITION, paragraph)
            elif paragraph and not self.steps:
                self._add_idea(Worth.REMARK, paragraph)
            elif paragraph:
                self.steps[-1].slides[-1].notes.append(paragraph)
        self.waiting = []
        self.uncaptioned = None

    def _caption(self, slide: Slide, paragraph: str) -> str:
        """Put the paragraph's opening under an output. Returns what is still to be placed."""
        definition = prose.through_last_bold(paragraph)
        is_short = prose.count_words(definition) <= DEFINING_CAPTION_WORDS
        slide.answer = max(prose.opening(paragraph), definition if is_short else "", key=len)
        rest = paragraph.removeprefix(slide.answer).strip()
        if prose.has_bold(rest):
            slide.notes.append(slide.answer)
            return rest
        slide.notes.append(paragraph)
        return ""


def _last_output(steps: list[Step]) -> str:
    shown = [slide.output for step in steps for slide in step.slides if slide.output]
    return shown[-1] if shown else ""


def _list_in_parts(source: str) -> list[str]:
    """Share a long list's items evenly among as few slides as will hold them."""
    items = [item for item in _LIST_ITEM.split(source) if item]
    count = min(len(items), -(-prose.count_words(source) // LIST_WORDS))
    cuts = [round(part * len(items) / count) for part in range(count + 1)]
    return ["".join(items[start:end]) for start, end in pairwise(cuts)]
