"""The part of speed.py that is not an everyday command: bulk work, a warm server, and memory."""

import json
import random
import statistics
import subprocess
import sys
import time
from dataclasses import replace

SHARED_FILES = 2000
SPLIT = """
import json, os, subprocess, sys
from robo_memory.exchange import shared_format
from robo_memory.model.events import Event
events = [Event.from_json(json.loads(line)["history"][0], "local") for line in sys.stdin]
os.makedirs(".cortex/shared")
for start in range(count := int(sys.argv[1])):
    content = shared_format.write(events[start::count], {})
    with open(f".cortex/shared/{shared_format.name_of(content)}", "wb") as file:
        file.write(content)
"""
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def seconds_for(box, *arguments, **options):
    start = time.perf_counter()
    box.run(box.binary, *arguments, **options)
    return time.perf_counter() - start


def share_in_many_files(box):
    """As 2,000 runs of `roco share` would leave them. It needs the Python that has roco."""
    box.run(
        sys.executable, "-c", SPLIT, str(SHARED_FILES), stdin=box.run(box.binary, "export").stdout
    )
    box.git("add", "--force", ".cortex/shared")
    box.commit()


def warm_server_ms(box, sentence):
    rng, times = random.Random(0), []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([box.binary, "mcp"], cwd=box.root, env=box.env, **pipes) as server:
        for number in range(200):
            call = {"name": "retrieve_context", "arguments": {"task": sentence(rng, 8)}}
            request = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": call}
            start = time.perf_counter()
            print(json.dumps(request), file=server.stdin, flush=True)
            assert "statement" in server.stdout.readline()
            times.append(time.perf_counter() - start)
    return statistics.median(times[5:]) * 1000


def report(box, memories, sentence, path_of, source_of):
    print(f"warm retrieve_context: {warm_server_ms(box, sentence):.1f} ms")
    words = sentence(random.Random(0), 8)
    everyday = (["retrieve", words], ["search", words], ["record", words], ["hooks", "check"])
    peak = max(
        int(box.run(sys.executable, "-c", PEAK, box.binary, *each).stdout) for each in everyday
    )
    print(f"peak memory: {peak} MB")

    clone, empty = (replace(box, root=box.root.with_name(name)) for name in ("clone", "empty"))
    box.git("clone", "-q", ".", str(clone.root))
    print(f"first use of a clone: {memories / seconds_for(clone, 'hooks', 'check'):.0f} a second")
    box.git("init", "-q", str(empty.root))
    export = box.run(box.binary, "export").stdout
    print(f"import: {memories / seconds_for(empty, 'import', stdin=export):.0f} a second")

    def first_command_after(change):
        took = seconds_for(box, "retrieve", words)
        print(f"retrieve after {change}: {took * 1000:.0f} ms")

    box.git("switch", "-qc", "moved")
    box.git("mv", *(path_of(number).rpartition("/")[0] for number in (100, 150)), ".")
    box.commit()
    first_command_after("moving 100 anchored files")
    box.git("switch", "-q", "main")
    first_command_after("switching back")

    for number in range(5000):
        box.write(f"vendor/{number // 50}/{number}.py", source_of(number))
    for number in range(20, 30):
        box.write(path_of(number), source_of(number, edit=2))
    box.git("add", "-A")
    hook = seconds_for(box, "hooks", "check", check=False)
    print(f"hook on 5,000 new files and 10 anchored ones: {hook * 1000:.0f} ms")

    box.commit()
    first_command_after("committing them")
    for changed in (100, 1000):
        box.git("switch", "-qc", f"distant-{changed}")
        for number in range(100, 100 + min(changed, memories // 10)):
            box.write(path_of(number), source_of(number, edit=changed))
        box.git("rm", "-rq", "vendor")
        box.commit()
        first_command_after(f"a switch that changes 5,000 files and {changed} anchored ones")
        box.git("switch", "-q", "main")
        first_command_after("switching back")
