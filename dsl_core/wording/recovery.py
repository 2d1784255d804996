"""A recovery study in plain sentences."""

from dsl_core.analysis.recovery import Recovery
from dsl_core.wording.phrases import counted, with_interval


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
        said.append(f"A switch was supported in {with_interval(share)} of the {share.count} animals that switched.")
    if share := recovery.false_switches:
        said.append(f"A switch was wrongly supported in {with_interval(share)} of the {share.count} that did not.")
    if count := recovery.unstable:
        said.append(f"Left out because learning was unstable at these parameters: {counted(count, 'animal')}.")
    if count := recovery.unconverged:
        said.append(f"Flagged as not converged, and counted all the same: {counted(count, 'fit')}.")
    return said
