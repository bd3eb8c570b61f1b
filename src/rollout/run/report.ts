// Collects the final report of `canary` and `undo`, and prints it. The plan and the progress are printed as they happen.

import { CommandError, type Outcome } from '../../base/errors.ts';
import { readWorkload } from '../../commands/common/find.ts';
import { dataText } from '../../render/data.ts';
import { statefulSetStateOf } from '../engine/stateful-set-state.ts';
import { type CanaryStatus, outcomeOfConclusion, type RolloutReport, type RunResult } from '../plan.ts';
import { conclusionLines } from '../render/conclusion.ts';
import { reportData } from '../render/data.ts';
import { canStoreState } from '../state/state.ts';
import { canaryStatusOf } from '../status.ts';
import { asReported, withGivenCommands } from './next-lines.ts';
import { type LeaderSession, readLeader } from './read-leader.ts';
import type { Session } from './session.ts';

export async function readCanaryStatus(
  session: LeaderSession & Pick<Session<'StatefulSet'>, 'ref'>,
): Promise<CanaryStatus> {
  const leader = await readLeader(session);
  return readWorkload(session.cluster, session.ref, (set, snapshot) =>
    canaryStatusOf(statefulSetStateOf(set, snapshot, leader)),
  );
}

export async function collectReport(session: Session, run: RunResult): Promise<RolloutReport> {
  const { plan, conclusion } = await asReported(run, session);
  const wroteNothing = conclusion.result === 'planned' || conclusion.result === 'refused';
  const status = wroteNothing && !session.output ? undefined : await statusAfter(session, run);
  const next = (conclusion.next ?? (wroteNothing ? [] : status?.next))?.map((fix) => withGivenCommands(fix, session));
  return { plan, conclusion: { ...conclusion, next }, status, origin: session.cluster.origin };
}

export async function printReport({ terminal: { out }, output }: Session, report: RolloutReport): Promise<Outcome> {
  const { conclusion, status, origin } = report;
  out.print(
    output
      ? await dataText(reportData(report), output)
      : conclusionLines(conclusion, status, origin, out.style).join('\n'),
  );
  return outcomeOfConclusion(conclusion);
}

/** Undefined if the set cannot be read once more: the conclusion is true without it. */
async function statusAfter(session: Session, { plan, conclusion }: RunResult): Promise<CanaryStatus | undefined> {
  const { workload } = plan;
  if (!canStoreState(workload)) return undefined;
  // A command that has given up waiting does not wait again.
  const gaveUp = conclusion.result === 'unknown' || conclusion.result === 'timeout';
  const cluster = session.cluster.patiently(gaveUp ? AbortSignal.abort() : session.terminal.interruption());
  const commands = gaveUp || conclusion.result === 'interrupted' ? {} : session.commands;
  return readCanaryStatus({ ...session, cluster, commands, ref: { ...session.ref, kind: workload.kind } }).catch(
    (error: unknown) => {
      if (error instanceof CommandError) return undefined;
      throw error;
    },
  );
}
