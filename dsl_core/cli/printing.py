"""Results as text for a terminal."""

import json
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from dsl_core.analysis.behaviour import Behaviour
from dsl_core.analysis.cohort import Cohort
from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.recovery import Recovery
from dsl_core.analysis.results import Result
from dsl_core.learning.structures import STRUCTURES
from dsl_core.mazes.catalogue import BUILT_IN, builtin_maze
from dsl_core.progress import Progress
from dsl_core.records.record import Record
from dsl_core.values import Value
from dsl_core.wording.curiosity import mean_of, mouse_verdicts
from dsl_core.wording.groups import COMPARISON_HEADER, cautions, comparison_cells, group_sentences
from dsl_core.wording.phrases import early_errors_sentence, estimate_cells, timeline_in_brief, with_interval
from dsl_core.wording.recovery import recovery_sentences, recovery_verdict
from dsl_core.wording.story import summary


@contextmanager
def progress(doing: str) -> Iterator[Progress]:
    """On standard error. A log is written to less often than a terminal."""
    look = "{desc}: {percentage:3.0f}% {bar:30} {remaining} to go"
    pause = 0.1 if sys.stderr.isatty() else 10
    with tqdm(desc=doing, total=1000, bar_format=look, miniters=0, mininterval=pause) as bar:
        yield lambda done: bar.update(round(1000 * done) - bar.n)
        bar.update(1000 - bar.n)


def subjects_json(subjects: Iterable[Value], comparisons: Iterable[Value] | None = None) -> str:
    compared = {} if comparisons is None else {"comparisons": [each.model_dump() for each in comparisons]}
    return json.dumps({"subjects": [each.model_dump(exclude=_not_run(each)) for each in subjects]} | compared)


def _not_run(subject: Value) -> set[str]:
    return {name for name, value in subject if value is None and not type(subject).model_fields[name].is_required()}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def paragraphs(sentences: Iterable[str]) -> str:
    return "\n".join(
        textwrap.fill(each, 100, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
        for each in sentences
    )


def behaviour(animal: Behaviour) -> str:
    rates = [
        f"{rate:.2f} ({low:.2f}-{high:.2f})"
        for rate, (low, high) in zip(animal.success_rate, animal.success_interval, strict=True)
    ]
    rows = zip(animal.sessions, animal.paths, rates, *animal.path_counts.values(), strict=True)
    errors = ", ".join(f"{name} {count}" for name, count in animal.early_errors.items())
    sentence = f"Errors in the first 400 paths: {errors}. Equally common? {early_errors_sentence(animal)}."
    sessions = table(["session", "paths", "success (95%)", *animal.path_counts], rows)
    return "\n".join([animal.subject, sessions, paragraphs([sentence, *animal.notes])])


def result(fitted: Result) -> str:
    parts = [f"{fitted.subject}\n{paragraphs(summary(fitted))}"]
    for name, fit in fitted.fits.items():
        intervals = fitted.intervals.by_carry_over[name] if fitted.intervals else {}
        rows = [
            (owner, key, *estimate_cells(value if fit.parameters[owner] else None, intervals.get(owner, {}).get(key)))
            for owner, own in fit.estimates.items()
            for key, value in own.items()
        ]
        brief = timeline_in_brief(fitted.sessions, fit.timeline, fitted.unit)
        heading = f"{name}: log-likelihood {fit.log_likelihood:.2f}; {brief}"
        parts.append(f"{heading}\n{table(['structure', 'parameter', 'value', '95% interval' * bool(intervals)], rows)}")
    lead = fitted.lead
    sessions = zip(fitted.sessions, lead.timeline, lead.posterior, strict=True)
    chances = [(session, name, *(f"{each:.2f}" for each in row)) for session, name, row in sessions]
    return "\n\n".join([*parts, table([fitted.unit, f"best ({fitted.best})", *fitted.structures], chances)])


def simulated(records: Sequence[Record]) -> str:
    rows = [
        (
            each.subject,
            len(each.path),
            timeline_in_brief(each.sessions, each.true_timeline) if each.true_timeline else each.traits["cohort"],
        )
        for each in records
    ]
    return table(["simulated animal", "paths", "simulated as"], rows)


def recovery(study: Recovery) -> str:
    rows = [
        (
            row.case,
            row.structure,
            *(f"{share:.2f}" for share in row.recovered_as.values()),
            with_interval(row.right),
            row.published or "",
        )
        for row in study.table
    ]
    header = ["case", "true structure", *study.structures, "right (95%)", "published" * any(row[-1] for row in rows)]
    verdicts = [str(recovery_verdict(study))] if study.table else []
    return f"{table(header, rows)}\n\n{paragraphs([*verdicts, *recovery_sentences(study)])}"


def groups(cohort: Cohort[Result]) -> str:
    rows = [(each.measure, *comparison_cells(each)) for each in cohort.comparisons or ()]
    left_out = [f"{why}: {count}." for why, count in cohort.left_out.items() if count]
    sentences = paragraphs([*group_sentences(cohort.comparisons, cohort.members), *left_out, *cautions(cohort.results)])
    return f"{table(['Measure', *COMPARISON_HEADER], rows)}\n\n{sentences}"


def catalogue() -> str:
    mazes = [
        *((name, builtin_maze(name).title) for name in BUILT_IN),
        ("N-arm", "An alternation track of 3 to 12 arms"),
    ]
    structures = [(name, each.plain) for name, each in STRUCTURES.items()]
    return f"{table(['maze', ''], mazes)}\n\n{table(['structure', ''], structures)}"


def curiosity(mice: Sequence[Curiosity]) -> str:
    losses = {each.subject: each.loss for each in mice} | {"(mean)": mean_of([each.loss for each in mice])}
    if held_out := mean_of([each.rivals.held_out for each in mice if each.rivals]):
        losses["(mean, held out)"] = held_out
    rows = [[name, *(f"{own[model]:.4f}" for model in mice[0].loss)] for name, own in losses.items()]
    sentences = [str(each) for each in mouse_verdicts(mice)]
    for mouse in mice:
        if timeline := mouse.timeline:
            support = "" if timeline.switch_supported or not timeline.lead.switches else " (no switch is supported)"
            sentences.append(
                f"{mouse.subject}: {timeline_in_brief(timeline.sessions, timeline.lead.timeline, 'block')}{support}."
            )
    return f"{table(['subject', *mice[0].loss], rows)}\n\n{paragraphs(sentences)}".rstrip()
