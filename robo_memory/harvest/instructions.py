"""What a project tells its coding agents: AGENTS.md, CLAUDE.md and Cursor's rules."""

import re
from collections.abc import Iterable, Iterator, Sequence

from robo_memory.harvest import markdown, prose
from robo_memory.harvest.head import Head
from robo_memory.harvest.merit import varied
from robo_memory.harvest.paths import is_test
from robo_memory.harvest.rules import rules_in
from robo_memory.model.finds import Proposal

_MAX_OF_A_FILE = 200
_LONGEST_SCOPE = 120
_IN_A_TEST = 0.8

_FILE = re.compile(
    r"(.*?/)??(?:(?:\.claude/)?CLAUDE\.md|AGENTS\.md|\.cursorrules|\.cursor/rules/.+\.mdc?)"
)
_OUR_PARAGRAPH = re.compile(r"(?s)<!-- roco:begin -->.*?(?:<!-- roco:end -->|\Z)")
_GLOB = re.compile(r"""(?:\{[^{}]*\}|[^\s,"'{}])+""")
_CHOICE = re.compile(r"\{([^{}]*)\}")


class Instructions:
    def __init__(self, head: Head) -> None:
        self._head = head

    def units(self) -> dict[str, str]:
        return self._head.units(_FILE.fullmatch)

    def finds(self, units: Sequence[str]) -> Iterable[Proposal]:
        texts = self._head.texts("Reading instructions", units)
        finds = [find for path, text in texts for find in self._finds_in(path, text)]
        return varied(finds, lambda find: find.unit, 0.97)

    def _finds_in(self, path: str, text: str) -> Iterator[Proposal]:
        folder = (named[1] or "") if (named := _FILE.fullmatch(path)) else ""
        globs = _globs(markdown.front_matter(text), folder)
        scope = ", ".join(f"`{each}`" for each in globs or [folder] if each)
        prefix = f"For {scope}: " if 0 < len(scope) <= _LONGEST_SCOPE else ""
        passages = markdown.passages(markdown.blanked(_OUR_PARAGRAPH, text))
        rules = rules_in(passages, prose.LONGEST_STATEMENT - len(prefix))
        for rule in sorted(rules, key=lambda rule: -rule.score)[:_MAX_OF_A_FILE]:
            # Not its globs: a rule for all TypeScript is not put in doubt by each edit of some.
            own = self._head.anchor_on_lines(path, rule.first_line, rule.last_line)
            anchors = [*self._head.anchors_named_in(rule.text, folder), *filter(None, [own])]
            kind = "convention" if rule.is_directive else "fact"
            score = rule.score * (_IN_A_TEST if is_test(path) else 1)
            place = f"{path}:{rule.first_line}"
            find = Proposal(path, place, score, kind, prefix + rule.text, anchors=tuple(anchors))
            yield find._replace(quoted=prefix + rule.own_words)


def _globs(fields: dict[str, str], folder: str) -> list[str]:
    """From the top. To Cursor, a pattern without a slash matches at any depth."""
    if fields.get("alwaysapply", "").lower() == "true":
        return []
    listed = re.sub(r"(?s)^\[(.*)\]$", r"\1", fields.get("globs", ""))
    globs = []
    for written in _GLOB.findall(listed):
        for glob in _expanded(written) if written.strip("-*/") else ():
            glob = glob.removeprefix("./").lstrip("/") if "/" in glob else f"**/{glob}"
            globs.append(folder + glob + "**" * glob.endswith("/"))
    return [glob for glob in dict.fromkeys(globs) if ".." not in glob.split("/")]


def _expanded(glob: str) -> list[str]:
    globs = [glob]
    for choice in _CHOICE.findall(glob)[:2]:
        options = [option.strip() for option in choice.split(",")]
        globs = [each.replace(f"{{{choice}}}", option, 1) for each in globs for option in options]
    return globs
