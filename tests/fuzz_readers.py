"""Coverage-guided fuzzing of the readers: `pip install atheris; python tests/fuzz_readers.py [READER ...]`.

A find is a slow input, or any error but an ArenaError. Mend it, and keep it in games/test_fuzz_finds.py.
"""

import multiprocessing
import os
import signal
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import atheris

SECONDS, SLOW_SECONDS = 15, 1  # of processor time: for a reader, and for one input
EXAMPLES = Path(__file__).parents[1] / "examples"

with atheris.instrument_imports(include=["arena"], enable_loader_override=False):
    from arena.core.calls import parse_call
    from arena.core.errors import ArenaError
    from arena.engine.machine_text import read_machine
    from arena.games.formats import csv, efg, json, nfg, toml
    from arena.games.formats import map as text_map
    from arena.games.inline import parse_game
    from arena.learners.unsupervised.plays import read_plays
    from arena.tournaments.evolution.edge_lists import read_edges


def example(name):
    return (EXAMPLES / name).read_text("utf-8")


def with_a_kind(read):
    return lambda file: read(file, [None, None, "pairs", "symmetric"][file.stat().st_size % 4])


def of_text(read):
    return lambda file, *options: read(file.read_text("utf-8", "replace"), *options)


READERS = {
    "table": (
        with_a_kind(csv.read),
        example("pd.csv"),
        "Title\n\n;1;2\n1;3,5;−1/2\n2;5;1e2\n\nNote",
        "P\t\tL\tR\nQ\tU\t(3, 0)\t1;2\n\tD\t0 0\t1|1",
    ),
    "inline": (
        with_a_kind(of_text(parse_game)),
        "3,3 0,5; 5,0 1,1",
        "C D; C (3, 3) (0,5); D 5,0 1/2,1e1",
        "3 0; 5 1.5",
    ),
    "json": (
        json.read,
        '{"payoffs":[[[3,0],[5,1]],[[3,5],[0,"1/2"]]],"actions":["C","D"],'
        '"players":["a","b"],"name":"g","cooperation":"C","punishment":1}',
        '{"A":[[3,0],[5,1.5]],"kind":"symmetric"}',
        '{"A":[[3]],"B":[[1]]}',
        '{"cells":[[[1,2],[3,4]]]}',
        '[["3,3","0,5"]]',
    ),
    "nfg": (nfg.read, example("inspection.nfg"), 'NFG 1 R "" {"a" "b"} {1 2} {{"" 1, 1/2}} 1 0'),
    "efg": (
        efg.read,
        example("entry.efg"),
        'EFG 2 R "" {"a"} c "" 1 "" {"h" 1/2 "t" .5} 1 "" {1} p "" 1 1 "" {"x"} 0 t "" 1 p "" 1 1 0 t "" 0',
    ),
    "machine": (
        read_machine,
        example("forgiving.machine"),
        'version=1\nactions=2\nstart=[[0,1.0]]\n[states.0]\nplay=[[1,0],[0.5,0.5]]\n"* * 0"=0\n"* * 1"=[[0,"1"]]',
    ),
    "spec": (
        toml.read,
        example("fishery.toml"),
        'actions=["x"]\nstart={a=1}\n[[move]]\nrewards=1',
        'map="AB*"\n[rules]\ncollisions="bounce"\nstep_cost=1\nbarriers=[[[0,0],[0,1]]]',
        'map="S.G"\nrules={slip=0.1,step_reward=-1}',
    ),
    "map": (text_map.read, "S.#\n.HG", "S . #\n. -1/2 +1e2", "A*B", "Ab\naB"),
    "name": (of_text(parse_call), "gtft(p=0.2)", "f(-3, 1/3, [a-b, 'c', (true,)], x=-1e3)"),
    "plays": (
        read_plays,
        "subject,match,round,move,other\n1,1,1,C,D\n1,1,2,D,D",
        "T\nid;partner;t;coop\n1;2;1;1\n2;1;1;0\ntotal;;;1",
        "session,id,group,move\n1,1,1,C\n1,2,1,D",
    ),
    "edges": (read_edges, "source;target;weight\na;b;1,5\nb;c;2"),
}
WORDS = (
    '[] {} [[ ]] "" true null nan inf -1 0 1e308 1e-999 99999 99999999999999999999 1/0 0x ² ٣ − 1979-05-27'
)


def too_slow(*_):
    raise KeyboardInterrupt  # no reader catches it


def fuzz(name, folder):
    read, *seeds = READERS[name]
    corpus, file, words = folder / "corpus", folder / "input.txt", folder / "words"
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed, "utf-8")
    words.write_text(
        "\n".join('"\\x' + word.encode().hex(" ").replace(" ", "\\x") + '"' for word in WORDS.split())
    )
    finds, tried = set(), []

    def attempt(data):
        file.write_bytes(data)
        tried.append(time.process_time())
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_SECONDS)
        try:
            read(file)
        except ArenaError:
            pass
        except (Exception, KeyboardInterrupt) as error:
            frame = [
                each for each in traceback.extract_tb(error.__traceback__) if "-packages" not in each.filename
            ][-1]
            if (find := f"{type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}") not in finds:
                finds.add(find)
                print(f"{name}: {find}: {error!s:.100}\n    {data!r}", flush=True)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if tried[-1] - tried[0] > SECONDS:
            print(f"{name}: {len(finds)} finds in {len(tried):,} inputs", flush=True)
            os._exit(bool(finds))

    warnings.simplefilter("error", RuntimeWarning)
    signal.signal(signal.SIGVTALRM, too_slow)
    options = ["-max_len=1000", "-verbosity=0", "-seed=1", f"-dict={words}", f"-artifact_prefix={folder}/"]
    atheris.Setup([name, str(corpus), *options], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    failed = False
    for name in sys.argv[1:] or READERS:
        with tempfile.TemporaryDirectory() as folder:
            # libFuzzer runs once in a process, and never returns.
            process = multiprocessing.get_context("fork").Process(target=fuzz, args=(name, Path(folder)))
            process.start()
            process.join()
            failed |= bool(process.exitcode)
    sys.exit(failed)
