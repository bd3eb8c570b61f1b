// What the steps of a Helm rollback share.

import { formatDuration } from '../../../base/duration.ts';
import type { LiveCluster } from '../../../cluster/cluster.ts';
import type { Check } from '../../../plan/guard-result.ts';
import type { Helm } from '../../../terminal/run-helm.ts';
import type { Stream, Terminal } from '../../../terminal/terminal.ts';
import { asTarget, type ReleaseRef } from '../../../workloads/helm.ts';
import type { Conclusion } from '../../plan.ts';
import type { ReleasePlan } from '../../release/plan.ts';
import type { Wanted } from '../../rollback/target.ts';
import type { RolloutFlags } from '../session.ts';

export interface ReleaseSession {
  readonly cluster: LiveCluster;
  readonly terminal: Terminal;
  readonly planStream: Stream;
  readonly helm: Helm;
  readonly ref: ReleaseRef;
  /** With `last-good`, nobody reads the plan. */
  readonly wanted: Wanted;
  readonly flags: Omit<RolloutFlags, 'output'> & { readonly soak: number; readonly leader?: string };
  /** The caller's own guards. */
  readonly moreChecks?: (plan: ReleasePlan) => readonly Check[];
}

export const againFix = ({ ref }: ReleaseSession, description = 'Carry on') => ({
  description,
  intent: { action: 'undo', object: asTarget(ref) } as const,
});

export function stoppedEarly(session: ReleaseSession, rest: string): Conclusion {
  const next = [againFix(session)];
  return session.terminal.interruption().aborted
    ? { result: 'interrupted', message: `Interrupted. ${rest}`, next }
    : { result: 'timeout', message: `Timed out after ${formatDuration(session.flags.timeout)}. ${rest}`, next };
}
