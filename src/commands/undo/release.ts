// `undo release/NAME`.

import { type Outcome, UsageError } from '../../base/errors.ts';
import { decisionOf } from '../../plan/guards.ts';
import { dataText } from '../../render/data.ts';
import { outcomeOfConclusion } from '../../rollout/plan.ts';
import { releaseUndoData } from '../../rollout/release/render.ts';
import { conclusionLines } from '../../rollout/render/conclusion.ts';
import { undoRelease } from '../../rollout/run/release/undo.ts';
import { planStreamOf } from '../../rollout/run/session.ts';
import { findHelm } from '../../terminal/run-helm.ts';
import { openCluster } from '../common/sources.ts';
import type { UndoInvocation } from './choose.ts';

export async function undoOneRelease(invocation: UndoInvocation, name: string): Promise<Outcome> {
  const { flags, terminal } = invocation;
  const gate = (['check', 'leader-command', 'switchover'] as const).find((flag) => flags[flag] !== undefined);
  if (gate) throw new UsageError(`--${gate} is only for a StatefulSet; undo that set first, and then the release`);
  const helm = await findHelm();
  const cluster = await openCluster(invocation);
  const { plan, conclusion } = await undoRelease({
    cluster,
    terminal,
    planStream: planStreamOf(terminal, flags),
    helm,
    ref: { name, namespace: cluster.namespace },
    wanted: flags['to-revision'] || 'previous',
    flags,
  });
  const { out } = terminal;
  // The plan has just shown the reason.
  const isRefused = decisionOf(plan.checks) === 'refused';
  const shown = isRefused ? { ...conclusion, message: 'Refused: nothing was written' } : conclusion;
  out.print(
    flags.output
      ? await dataText(releaseUndoData(plan, conclusion, cluster.origin), flags.output)
      : conclusionLines(shown, undefined, cluster.origin, out.style).join('\n'),
  );
  return outcomeOfConclusion(conclusion);
}
