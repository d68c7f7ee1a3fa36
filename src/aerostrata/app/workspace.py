"""What the user has given and asked so far, and the one task that is under way."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterable, Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from aerostrata.app.corrections import corrected
from aerostrata.app.questions.answering import Inquiry, write_answer, write_workbook
from aerostrata.app.questions.fields import keywords
from aerostrata.app.questions.forms import ANALYSES, READING_FIELDS, Analysis
from aerostrata.app.reading import Inputs, Survey, is_in, survey
from aerostrata.app.uploads import MOST_BYTES, Upload, UploadFolder
from aerostrata.app.worker import WorkerProcess
from aerostrata.core.errors import InputError

T = TypeVar("T")

# The name of the form of the reading options.
READING = "reading"


@dataclass(frozen=True)
class Answer:
    """An answered inquiry, with the names in its folder."""

    inquiry: Inquiry
    files: list[str]


class Workspace:
    """Everything lies in a private folder, which `close` removes.

    Attributes:
        tables: Further files that forms were given, such as a context table, by field.
        typed: What each form last held, by its name.
        problem: Why the last step failed, and `problem_at`, the part of the page that it is about.
        step: What the worker is doing, or "" if nothing.
    """

    def __init__(self, *, limit: int = MOST_BYTES) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="aerostrata-app-"))
        self.uploads = UploadFolder(self.folder, limit)
        self.inputs = Inputs()
        self.tables: dict[str, Upload] = {}
        self.survey: Survey | None = None
        self.analysis: Analysis | None = None
        self.typed: dict[str, Mapping[str, str]] = {}
        self.answer: Answer | None = None
        self.problem: InputError | None = None
        self.problem_at = "files"
        self.step = ""
        self._worker = WorkerProcess(self.folder)
        self._task: asyncio.Task[None] | None = None

    async def add_file(self, name: str, chunks: AsyncIterable[bytes], size: int) -> None:
        if any(file.bundled for file in self.inputs.files):
            self._set_files([])
        taken = [file.name for file in self.inputs.files]
        upload = await self.uploads.receive(name, chunks, size=size, taken=taken)
        self._set_files([*self.inputs.files, upload])

    async def add_table(
        self, field: str, name: str, chunks: AsyncIterable[bytes], size: int
    ) -> None:
        self.tables[field] = await self.uploads.receive(name, chunks, size=size)

    def use_sample(self, name: str) -> None:
        self._set_files([Upload.of_sample(name)])
        self.read()

    def remove_file(self, name: str) -> None:
        self._set_files(file for file in self.inputs.files if file.name != name)
        self.read()

    def correct(self, place: int, form: Mapping[str, str]) -> None:
        tables = self.survey.tables if self.survey else []
        self.inputs = replace(self.inputs, corrected=corrected(tables, place, form))
        self.read()

    def set_options(self, form: Mapping[str, str]) -> None:
        self.typed[READING] = form
        options = keywords(READING_FIELDS, form, (), self.tables)
        same_mapping = options.get("mapping") == self.inputs.options.get("mapping")
        kept = self.inputs.corrected if same_mapping else ()
        self.inputs = replace(self.inputs, options=options, corrected=kept)
        self.read()

    def set_option(self, form: Mapping[str, str]) -> None:
        """Answer one question, and leave the other options as they are."""
        self.set_options({**self.typed.get(READING, {}), **form})

    def forget_corrections(self) -> None:
        self.inputs = Inputs(self.inputs.files)
        self.typed.pop(READING, None)
        self.read()

    def read(self) -> None:
        # Until the new reading is in, the old one's tables can be corrected but not asked about.
        self.survey = self.survey and Survey(self.inputs, self.survey.tables)
        self.answer = None

        def keep(found: Survey) -> None:
            self.survey, self.inputs = found, found.inputs

        if self.inputs.files:
            self.start("reading", partial(survey, self.inputs), keep)

    def choose(self, name: str) -> None:
        self.analysis = ANALYSES[name]

    def ask(self, name: str, form: Mapping[str, str]) -> None:
        self.analysis, self.typed[name] = ANALYSES[name], form
        settings = keywords(ANALYSES[name].fields, form, self.inputs.files, self.tables)
        folder = Path(tempfile.mkdtemp(prefix="answer-", dir=self.folder))
        inquiry = Inquiry(name, self.inputs, settings, folder)
        if self.answer:
            shutil.rmtree(self.answer.inquiry.folder, ignore_errors=True)
        self.answer = None

        def keep(files: list[str]) -> None:
            self.answer = Answer(inquiry, files)

        self.start("question", partial(write_answer, inquiry), keep)

    def make_workbook(self) -> None:
        if self.answer:
            self.start("answer", partial(write_workbook, self.answer.inquiry), lambda _: None)

    def start(self, part: str, task: Callable[[], T], then: Callable[[T], None]) -> None:
        """Run a task in place of any other. If it fails, `part` of the page says why."""
        self.cancel()
        if not self._worker.alive:
            self._worker = WorkerProcess(self.folder)
        worker = self._worker

        def on_step(step: str) -> None:
            if self.step and worker is self._worker:
                self.step = step

        async def work() -> None:
            try:
                then(await asyncio.to_thread(worker.run, task, on_step))
            except InputError as problem:
                self.problem, self.problem_at = problem, part
            self.step = ""

        self.step = "Starting"
        self._task = asyncio.create_task(work())

    def cancel(self) -> None:
        if self._task and not self._task.done():
            self._task.cancel()
            self._worker.stop()
            self._worker = WorkerProcess(self.folder)
        self.step = ""

    def close(self) -> None:
        self._worker.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _set_files(self, files: Iterable[Upload]) -> None:
        self.cancel()
        kept = tuple(files)
        for file in set(self.inputs.files) - set(kept):
            self.uploads.remove(file)
        related = set(kept) & set(self.inputs.files)
        tables = tuple(t for t in self.inputs.corrected if any(is_in(t, file) for file in related))
        self.inputs = Inputs(kept, tables, self.inputs.options if related else {})
        self.survey, self.answer = None, None
        self.typed = {READING: self.typed.get(READING, {})} if related else {}
        self.analysis = self.analysis if related else None
