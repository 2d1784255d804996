"""A recovery study in plain sentences."""

import math

from dsl_core.analysis.proportions import Share
from dsl_core.analysis.recovery import Recovery
from dsl_core.wording.phrases import counted, with_interval
from dsl_core.wording.verdicts import Verdict

GOOD_ENOUGH = 0.8
FEW_ANIMALS = 20


def recovery_sentences(recovery: Recovery) -> list[str]:
    said = []
    if table := recovery.table:
        right = sum(row.right.value * row.sessions for row in table) / sum(row.sessions for row in table)
        animals = counted(len(recovery.trials), "simulated animal")
        said.append(f"Over {animals}, {right:.1%} of sessions got the right strategy.")
        worst = min(table, key=lambda row: row.right.value)
        if worst.right.value < 1:
            said.append(f"The hardest was {worst.structure} in the case {worst.case}: {with_interval(worst.right)}.")
    if share := recovery.confident_right:
        said.append(f"Of the sessions given a probability of 90% or more, {with_interval(share)} were right.")
    if share := recovery.switches_found:
        said.append(f"A switch was supported in {_of(share)} animals that switched: {with_interval(share)}.")
    if share := recovery.false_switches:
        said.append(f"A switch was wrongly supported in {_of(share)} animals that did not: {with_interval(share)}.")
    if count := recovery.unstable:
        said.append(f"Left out because learning was unstable at these parameters: {counted(count, 'animal')}.")
    if count := recovery.unconverged:
        said.append(f"Flagged as not converged, and counted all the same: {counted(count, 'fit')}.")
    return said


def recovery_verdict(recovery: Recovery) -> Verdict:
    """The share of sessions alone can look good while every switch is missed."""
    found, false = recovery.switches_found, recovery.false_switches
    worst = min(recovery.table, key=lambda row: row.right.value)
    few = " With so few animals this is rough; simulate more." if len(recovery.trials) < FEW_ANIMALS else ""
    if found and found.value < GOOD_ENOUGH:
        detail = f"The test found {_of(found)} real switches, so for such animals “not supported” says little."
        return Verdict("caution", "Real switches are often missed", detail + few)
    if false and false.value > 0.05:
        detail = f"The test supported a switch in {_of(false)} animals that had none."
        return Verdict("caution", "Switches are found where there are none", detail + few)
    if worst.right.value < GOOD_ENOUGH:
        detail = f"Only {worst.right.value:.0%} of the sessions that used {worst.structure} were given to it."
        return Verdict("caution", "Some strategies are taken for others", detail + few)
    share = "all" if worst.right.value == 1 else f"at least {math.floor(100 * worst.right.value)}%"
    detail = f"Each strategy got {share} of its own sessions."
    return Verdict("good", "The method can tell these strategies apart", detail + few)


def _of(share: Share) -> str:
    return f"{round(share.value * share.count)} of {share.count}"
