"""Reading and classifying the files of an import. That needs no catalogue, so a large folder's go to every core."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.catalogue.addition import EntryCandidate, candidate_of, without_extension
from lifelab.catalogue.entry import Origin
from lifelab.core.errors import PatternError
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.engines.protocol import EngineOptions
from lifelab.formats import archives
from lifelab.formats.reader import ReadResults, read_file
from lifelab.formats.writer import file_stem
from lifelab.jobs.ordered_map import ordered_map
from lifelab.jobs.processes import process_executor

# A first, quick look at each pattern. Those that it leaves undecided get the whole budget afterwards.
_GENERATIONS = 6000
_WORK = 600_000
# A process takes about as long to start as this many small files take to classify.
_FILES_PER_PROCESS = 100
# A larger file counts as several small ones, up to as many as fit in its time.
_SMALL_FILE_BYTES = 200
_MOST_PER_FILE = 40
_FILES_PER_SHARD = 4


class FoundPattern(NamedTuple):
    """One pattern of a file, or why it is skipped. `fraction` is how far through the file it lies."""

    label: str
    outcome: EntryCandidate | str
    warnings: Sequence[tuple[str, str]] = ()
    fraction: float = 0


def reason_of(error: PatternError) -> str:
    return str(PatternError(error.cause, error.line))


@dataclass(frozen=True)
class CandidateMaker:
    """Makes the candidates for one collection."""

    collection: str
    options: EngineOptions | None

    def of_pattern(self, pattern: Pattern, origin: Origin, progress: Progress, name: str = "") -> EntryCandidate | str:
        try:
            return candidate_of(
                pattern,
                origin,
                Budget(_WORK, progress.quiet()),
                generations=_GENERATIONS,
                options=self.options,
                collections=[self.collection],
                last_resort_name=name,
                keeps_whole=False,
            )
        except PatternError as error:
            return reason_of(error)

    def of_results(self, results: ReadResults, label: str, origin: str, progress: Progress) -> Iterator[FoundPattern]:
        yield from (FoundPattern(label, str(error)) for error in results.skipped)
        name = file_stem(without_extension(PurePosixPath(label.replace("\\", "/")).name))
        for index, each in enumerate(results):
            yield FoundPattern(
                f"{label}, pattern {index + 1}" if len(results) > 1 else label,
                self.of_pattern(each.pattern, Origin("file", origin), progress, name),
                [(label, warning) for warning in each.warnings],
                index / len(results),
            )

    def of_file(self, path: Path, label: str, progress: Progress) -> Iterator[FoundPattern]:
        """Raises PatternError if the file as a whole cannot be read."""
        archives.check_name(label)
        yield from self.of_results(read_file(path, progress.quiet()), label, str(path.absolute()), progress)

    def of_files(
        self, files: Sequence[tuple[Path, str]], progress: Progress
    ) -> Generator[Iterable[FoundPattern], None, None]:
        """What is in each of those paths with their labels, in order. Closing the generator stops the work."""
        options = self.options or EngineOptions()
        work = sum(_work_of(path) for path, _ in files[: options.threads * _FILES_PER_PROCESS])
        count = min(options.threads, work // _FILES_PER_PROCESS, len(files) // (2 * _FILES_PER_SHARD))
        if count < 2:
            yield from (self.of_file(path, label, progress) for path, label in files)
            return
        shared = replace(self, options=EngineOptions(options.memory_budget // count, threads=1))
        shards = (files[start : start + _FILES_PER_SHARD] for start in range(0, len(files), _FILES_PER_SHARD))
        with process_executor(count, progress) as executor:
            for _, lists in ordered_map(shared._listed, shards, executor, progress.check):
                yield from lists

    def _listed(self, files: Sequence[tuple[Path, str]], progress: Progress) -> list[list[FoundPattern]]:
        lists = []
        for path, label in files:
            try:
                lists.append(list(self.of_file(path, label, progress)))
            except PatternError as error:
                lists.append([FoundPattern(label, reason_of(error))])
        return lists


def _work_of(path: Path) -> int:
    try:
        return min(1 + path.stat().st_size // _SMALL_FILE_BYTES, _MOST_PER_FILE)
    except OSError:
        return 1
