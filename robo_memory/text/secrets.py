"""Credentials are refused in what people write, and masked in what is captured."""

import re
from collections.abc import Iterable, Iterator
from contextvars import ContextVar

from robo_memory.errors import SecretError

# Where a word starts, also after the escaped line break of a printed string.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"
# Kind, lower-case cues, pattern. A pattern is compiled only for text that holds one of its cues,
# and its group, where it has one, is the secret part.
_Rule = tuple[str, tuple[str, ...], str]
_RULES = (
    (
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,24}PRIVATE KEY[A-Z ]{0,8}-----(?:\s|\\n){0,8}"
        r"((?:[A-Za-z-]{1,20}: [^\n]{0,80}\s{1,4}){0,3}[A-Za-z0-9+/=]{20}[A-Za-z0-9+/=\s\\]*)",
    ),
    (
        "GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        _START + r"(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    ),
    ("GitLab token", ("glpat-",), _START + r"glpat-[\w-]{20,}"),
    ("AWS access key", ("akia", "asia"), _START + r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("Slack token", ("xox",), _START + r"xox[abeprs]-\d[\w-]{10,}"),
    ("Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/(T\w+/B\w+/\w{20,})"),
    ("Stripe key", ("k_live_",), _START + r"[sr]k_live_[A-Za-z0-9]{16,}"),
    ("Google API key", ("aiza",), _START + r"AIza[\w-]{35}"),
    ("API key", ("sk-",), r"(?<![_-])" + _START + r"sk-(?=[\w-]{0,200}?[A-Za-z0-9]{20})[\w-]{24,}"),
    ("Hugging Face token", ("hf_",), _START + r"hf_[A-Za-z0-9]{30,}"),
    ("npm token", ("npm_",), _START + r"npm_[A-Za-z0-9]{36}"),
    ("PyPI token", ("pypi-",), _START + r"pypi-AgE[\w-]{40,}"),
    (
        "JSON web token",
        ("eyj",),
        r"(?<![_-])" + _START + r"eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{16,}",
    ),
    (
        "bearer token",
        ("bearer ",),
        r"(?i:\bbearer) ((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{24,}=*)",
    ),
    (
        "password in a URL",
        ("://",),
        r"://[^\s/:@]{0,64}:(?![$<{*%\[]|(?i:pass(?:word|wd)?|pwd?|secret|token|x+|\.+)@)"
        r"([^\s/@]{6,200})@",
    ),
    (
        "password or key",
        ("passw", "secret", "token", "key"),
        # Looking at the first letter before trying each word is three times as fast on code.
        r"(?=(?i:[apst]))"
        r"(?i:password|passwd|secret|token|(?:api|access|secret|private)[_-]?key)[\"']? ?[=:] ?"
        r"[\"']?((?=[\w+/!@#%^&*-]{0,200}?\d)(?=[\w+/!@#%^&*-]{0,200}?[A-Za-z])"
        r"[\w+/!@#%^&*-]{12,}+=*)(?![(\[]|\.\w)",
    ),
)
# Masked in what roco captures, but not refused. Most are too loose for that, and any new refusal
# would shut out memories that a release has already shared or exported.
_MASKED_TOO = (
    (
        "authorization header",
        ("authorization",),
        r"(?i:authorization[\"']?: ?[\"']?(?:basic|token|bearer) )([\w.~+/-]{8,}=*)",
    ),
    (
        "password variable",
        ("_pass=", "_pwd=", "password="),
        r"(?:_PASS|_PWD|PASSWORD)=[\"']?(?![$<{*%\[/])([^\s\"'`]{6,200})",
    ),
    ("password option", ("--password",), r"--password[ =](?![-$<{*%\[])[\"']?([^\s\"'`]{6,200})"),
    (
        "mysql password",
        ("mysql",),
        r"\bmysql\w{0,8} [^\n]{0,200}?(?<= )-p(?![$<{*%\[])([^\s`]{6,200})",
    ),
    (
        "curl password",
        ("curl ",),
        r"(?<= )(?:-u|--user) [\"']?[^\s:]{1,64}:(?![$<{*%\[])([^\s\"'`]{6,200})",
    ),
)


# Only a person on the command line can set this, with --allow-secret.
allowed = ContextVar("allowed", default=False)


def refuse(field: str, text: str) -> None:
    for kind, pattern in () if allowed.get() else _plausible_rules(text, _RULES):
        if re.search(pattern, text):
            raise SecretError(
                f"{field} holds what looks like a credential ({kind})",
                "say where it is kept instead; if it is none, the command line has --allow-secret",
            )


def redact(text: str) -> str:
    for _, pattern in _plausible_rules(text, _RULES + _MASKED_TOO):
        text = re.sub(pattern, _masked, text)
    return text


def _plausible_rules(text: str, rules: Iterable[_Rule]) -> Iterator[tuple[str, str]]:
    lowered = text.lower()
    for kind, cues, pattern in rules:
        for cue in cues:
            if cue in lowered:
                yield kind, pattern
                break


def _masked(match: re.Match[str]) -> str:
    secret = match[match.lastindex or 0]
    # Line numbers in captured code stay true.
    return match[0].replace(secret, "[redacted]" + "\n" * secret.count("\n"))
