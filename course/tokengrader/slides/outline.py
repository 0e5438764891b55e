"""The rules that turn a lesson's sections into slides. Prose is quoted, and never reworded."""

import re

from tokengrader.slides import prose
from tokengrader.slides.code import given_values, short_code
from tokengrader.slides.lesson import OUTPUTS, Block, Kind, Section
from tokengrader.slides.slide import Slide, Step, Worth

LEFT_OUT = ("drills", "further reading")
SUMMARY = "summary"
LIST_WORDS = 65  # on one slide
# Advice to someone who reads alone: where to pause, what to read first, where a term is defined.
_FOR_A_READER = re.compile(r"glossary\.md\)|^> \*\*End of the \w+ sitting|starting here")
_LIST_ITEM = re.compile(r"^(?=[-*+] |\d+[.)] )", re.M)
_EXERCISE_NUMBER = re.compile(r"^\*\*\d+\.\*\*\s*")
_POINTS_BACK = re.compile(r"\babove\b")


def outline(sections: list[Section]) -> list[Step]:
    first, *others = sections
    steps = _opening(first)
    for section in others:
        if (section.parent or section.title).lower() not in LEFT_OUT:
            steps += _SectionOutline(section, steps).build()
    return steps


def _opening(section: Section) -> list[Step]:
    """The title with the lesson's question in bold, then the goals, then any first puzzle."""
    blocks = [block for block in section.blocks if not _FOR_A_READER.search(block.source)]
    title = Slide("title", section.title)
    if blocks and blocks[0].kind is Kind.PARAGRAPH:
        first = blocks.pop(0).source
        title.text = " ".join(filter(prose.has_bold, prose.sentences(first)))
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
        if self.steps and not self.is_summary:
            best = max(self.steps, key=lambda step: step.worth)
            best.worth = max(best.worth, Worth.DEFINITION)  # so that no section is lost
        return self.steps

    def _add(self, worth: Worth, *slides: Slide) -> None:
        self.steps.append(Step(Worth.ESSENTIAL if self.is_summary else worth, list(slides)))

    def _add_output(self, block: Block) -> None:
        lead = self._take_lead(may_ask=block.kind is not Kind.PLAY)
        code = short_code(block.source) if block.kind is Kind.PRINTED else ""
        slide = Slide("result", self.heading, code=code, output=block.result)
        if lead and block.kind is not Kind.PLAY and prose.has_open_question(lead[0]):
            self._add_prediction(block, lead, slide)
        else:
            slide.text = self._introduce(lead, slide)
            if block.kind is Kind.PLAY:
                slide.layout = "play"
            worth = {Kind.PRINTED: Worth.PRINTED_RESULT, Kind.PLAY: Worth.ESSENTIAL}
            self._add(worth.get(block.kind, Worth.PICTURE), slide)
        self.setup = ""
        self.uncaptioned = None if block.kind is Kind.PLAY else slide

    def _introduce(self, lead: list[str], slide: Slide) -> str:
        """Return the words to put over a block. A definition that they miss gets its own slide."""
        if not lead:
            return ""
        words = prose.closing(lead[0])
        if prose.has_bold(rest := lead[0].removesuffix(words)):
            self._add_idea(Worth.DEFINITION, rest)
            slide.notes.append(words)
        else:
            slide.notes += lead
        return words

    def _add_prediction(self, block: Block, lead: list[str], result: Slide) -> None:
        before, question, after = prose.split_at_question(lead[0])
        ask = Slide("predict", self.heading, text=before, question=question, notes=lead)
        if prose.count_words(lead[0]) > prose.MOST_WORDS and prose.has_bold(before):
            ask.text = self._introduce([before], Slide("", ""))
            ask.notes = [f"{ask.text} {question} {after}", *lead[1:]]
        ask.code = result.code or given_values(f"{self.setup}\n{block.source}")
        if _POINTS_BACK.search(lead[0]):
            shown = [s.output for step in self.earlier + self.steps for s in step.slides]
            ask.output = next(filter(None, reversed(shown)), "")
        ask.question = f"{question}\n\n{after}"
        result.text = question
        is_printed = block.kind is Kind.PRINTED
        self._add(Worth.PRINTED_PREDICTION if is_printed else Worth.PICTURE_PREDICTION, ask, result)

    def _add_exercise(self, block: Block) -> None:
        self._place_paragraphs()
        question = _EXERCISE_NUMBER.sub("", block.source)
        slide = Slide("exercise", self.heading, question, answer=block.result, notes=[block.result])
        self._add(Worth.FURTHER_EXERCISE if self.steps else Worth.ESSENTIAL, slide)

    def _add_display(self, block: Block) -> None:
        lead = self._take_lead(may_ask=False)
        parts = _list_in_parts(block.source) if block.kind is Kind.LIST else [block.source]
        slides = [Slide("display", self.heading, part) for part in parts]
        slides[0].text = f"{self._introduce(lead, slides[0])}\n\n{parts[0]}"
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
        self._place_paragraphs()
        return lead

    def _place_paragraphs(self) -> None:
        """Each goes to the notes of the slide before it, unless it is worth a slide of its own."""
        for paragraph in self.waiting:
            if self.uncaptioned:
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
        slide.answer = prose.opening(paragraph)
        rest = paragraph.removeprefix(slide.answer).strip()
        if prose.has_bold(rest):
            slide.notes.append(slide.answer)
            return rest
        slide.notes.append(paragraph)
        return ""


def _list_in_parts(source: str) -> list[str]:
    """Share a long list's items evenly among as few slides as will hold them."""
    items = [item for item in _LIST_ITEM.split(source) if item]
    count = min(len(items), -(-prose.count_words(source) // LIST_WORDS))
    cuts = [round(part * len(items) / count) for part in range(count + 1)]
    return ["".join(items[start:end]) for start, end in zip(cuts, cuts[1:], strict=False)]
