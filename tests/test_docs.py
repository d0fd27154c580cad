"""The examples in the manual and in docstrings run, and print what they show."""

import doctest
import operator
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from matplotlib import pyplot

import arena

ROOT = Path(__file__).parent.parent
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if BLOCK.search(page.read_text("utf-8"))
]
MODULES = [
    ".".join(["arena"] * (folder != "arena") + list(file.relative_to(ROOT).with_suffix("").parts))
    for folder in ("arena", "solvers", "strategies", "tournaments", "learners")
    for file in sorted((ROOT / folder).rglob("*.py"))
    if re.search(r"^ *>>> ", file.read_text("utf-8"), re.MULTILINE)
]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page):
    namespace = {"__name__": "__main__"}
    for _, code in BLOCK.findall(page.read_text("utf-8")):
        if code.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(code, {}, page.name, str(page), 0)
            test.globs = namespace
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
        else:
            exec(compile(code, page.name, "exec"), namespace)


@pytest.mark.parametrize("module", MODULES)
def test_docstrings(module):
    outcome = doctest.testmod(import_module(module), optionflags=FLAGS)
    assert outcome.attempted > 0
    assert outcome.failed == 0


@pytest.mark.parametrize("page", ["concepts.md", "coming-from.md"])
def test_the_calls_in_the_maps_exist(page):
    calls = re.findall(
        r"`(?:arena\.|(?=solvers|strategies|tournaments|learners))([\w.]+)",
        (ROOT / "docs" / page).read_text("utf-8"),
    )
    assert len(calls) > 15
    for call in calls:
        operator.attrgetter(call)(arena)


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8"))
        ):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings
                ], page.name
