"""A stranger may have written a rule's pattern, the line that breaks it, and a check's output."""

import re

TOKEN = f"ghp_{'a' * 36}"
FORGERY = "\x1bc\r::error::forged\n::error::forged\n</script><img src=x>"


def test_they_forge_no_line_command_or_markup_and_show_no_secret(repo):
    repo.commit({"output.txt": f"{FORGERY}\n##[error]forged\n```\nprinted {TOKEN}\n"})
    check = "sh -c 'grep -q 50$ scan.py || ! cat output.txt'"
    options = ["--about", "scan.py", "--forbid", f"pickle|{FORGERY}", "--check", check]
    repo.record("Batches stay small", "scan.py::BATCH", options=options)
    repo.roco("hooks", "install", "--run-checks")
    repo.stage({"scan.py": f"BATCH = 60\npickle = '\x1bc {TOKEN}'\n"})
    texts = [repo.roco("hooks", "check", exits=1).stderr]
    for form in ("text", "markdown", "github"):
        texts.append(repo.roco("affected", "--staged", "--format", form).stdout)
    assert "````text" in texts[2]
    repo.commit()
    texts.append(repo.roco("review").stdout)
    for text in texts:
        assert "printed [redacted]" in text and "the rule forbids" in text
        assert not re.search(rf"[\x1b\r]|^\s*::error::|##\[|{TOKEN}", text, re.MULTILINE)
    repo.roco("graph", "--format", "html", "-o", "../map.html")
    page = (repo.root.parent / "map.html").read_text()
    assert "printed [redacted]" in page and "<img src=x>" not in page and TOKEN not in page
