"""What the search for a faulty line found, as data and in words. It never shows an edit."""

from dataclasses import dataclass, field
from enum import Enum, auto

from tokencourse.checks.cases import Case
from tokencourse.checks.edits.syntax import Rank
from tokencourse.checks.explain import call_text, printable
from tokencourse.checks.versions import Line

MORE_TO_FIND = "That does not explain every failing case, so there is more to fix."


class Evidence(Enum):
    """Why the search points at a line."""

    NONE = auto()
    FIXES_ALL = auto()  # an edit of any one of the lines
    FIXES_SOME = auto()  # the same, and it breaks no case
    FIX_TOGETHER = auto()  # an edit of each line
    RAISES = auto()  # an error that only this line can be blamed for


@dataclass(frozen=True)
class Finding:
    """The lines that the search points at, and the evidence for them."""

    evidence: Evidence = Evidence.NONE
    lines: list[Line] = field(default_factory=list)
    fixed: int = 0  # failing cases, for FIXES_SOME
    interference: tuple[Case, Case] | None = None  # the second call fails only after the first
    loop: str = ""  # where a call that was stopped spent its time: a line's number and text

    def words(self, name: str) -> list[str]:
        """Return the finding as lines of text for the author of the function `name`."""
        words = self._interference_words(name)
        if self.lines:
            first, *others = (_place(line, name) for line in self.lines)
            joint = "and" if self.evidence is Evidence.FIX_TOGETHER else " or"
            words += [f"Look at {first}", *(f"    {joint} {place}" for place in others)]
            words += self._reason()
        elif self.loop:
            words.append(f"It spends its time at line {printable(self.loop)}")
        return words

    def _interference_words(self, name: str) -> list[str]:
        if not self.interference:
            return []
        return [
            "This call is right when it runs alone, and wrong after another call:",
            f"    first {call_text(name, self.interference[0])}",
            f"    then  {call_text(name, self.interference[1])}",
            "Something is kept between calls, such as a global variable or a default value.",
        ]

    def _reason(self) -> list[str]:
        if self.evidence is Evidence.RAISES:
            return ["This line raises the error. Once it runs, another fault may show."]
        if self.evidence is Evidence.FIX_TOGETHER:
            return ["One change is not enough: two small ones together make every case pass."]
        if self.evidence is Evidence.FIXES_SOME:
            cases = "1 more case" if self.fixed == 1 else f"{self.fixed} more cases"
            return [f"{self._change()} makes {cases} pass.", MORE_TO_FIND]
        return [f"{self._change()} makes every case pass."]

    def _change(self) -> str:
        rank = self.lines[0].rank
        if len(self.lines) > 1:
            return "A small change to one of these lines"
        if rank == Rank.REPEATED:
            return "One small change, here and where the same slip comes again,"
        if rank in (Rank.ADDED_BEFORE, Rank.ADDED_AFTER):
            side = "above" if rank == Rank.ADDED_BEFORE else "after"
            return f"A step is missing: one more statement {side} this one"
        return "A small change to this line, or to where it stands,"


def _place(line: Line, name: str) -> str:
    helper = "" if line.function in ("", name) else f", in {printable(line.function)}"
    return f"line {line.number}{helper}: {printable(line.text)}"
