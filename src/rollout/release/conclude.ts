// Sums up a release that has been followed, from Helm's state and the endings of its workloads.

import { plural } from '../../base/words.ts';
import { isProblem, type Verdict } from '../../causes/finding.ts';
import { failedFinding, pendingFinding } from '../../causes/releases/rules.ts';
import { contextWithoutWorkload, ownFindings, type SubjectFinding } from '../../diagnose/subjects/subject.ts';
import { Snapshot, type Unchecked } from '../../snapshot/snapshot.ts';
import { asTarget } from '../../workloads/helm.ts';
import { type Ending, endedBadly, isUnfinished, type Waited } from '../follow/result.ts';
import { withoutReleaseValues } from './helm-error.ts';
import type { HelmState } from './helm-state.ts';
import { type ReleaseRecord, rolledBackTo } from './record.ts';
import type { WaitedRelease } from './result.ts';

export interface FollowedRelease {
  readonly helm: HelmState;
  /** Helm is overdue, and nothing that it could be waiting for is left. */
  readonly isStuck: boolean;
  readonly record: ReleaseRecord;
  readonly results: readonly Waited[];
  readonly unchecked: readonly Unchecked[];
  readonly now: number;
}

function endingOf({ helm, isStuck, record, results }: FollowedRelease): readonly [Ending, string] {
  const revision = `revision ${record.number}`;
  const { latest } = helm.release;
  if (helm.phase === 'deleted') return ['deleted', 'was uninstalled'];
  if (helm.phase === 'superseded') return ['superseded', `has gone on from ${revision} to ${latest.number}`];
  if (helm.phase === 'failed') return ['failed', `has failed at ${revision}`];
  if (helm.phase === 'hook-stalled') return ['failed', `is stalled in a hook of ${revision}`];
  if (isStuck) return ['failed', `is stuck in ${latest.status} at ${revision}`];
  const bad = results.filter(endedBadly);
  const worst = bad.find(({ ending }) => ending === 'failed') ?? bad[0];
  const share = (some: readonly Waited[]) => `${some.length} of ${plural(results.length, 'workload')}`;
  if (worst) return [worst.ending, `${revision} did not roll out in ${share(bad)}`];
  if (helm.phase !== 'deployed') return ['unfinished', `is still ${latest.status} at ${revision}`];
  const open = results.filter(isUnfinished);
  if (open.length > 0) return ['unfinished', `has not finished ${revision}: ${share(open)} to go`];
  const origin = rolledBackTo(record);
  return ['done', `rolled out ${revision}${origin === undefined ? '' : `, a rollback to ${origin}`}`];
}

function helmFindingsOf({ helm, isStuck, record, now }: FollowedRelease): SubjectFinding[] {
  const snapshot = Snapshot.of(now, []);
  const { release, hook, phase } = helm;
  if (isStuck) {
    // The revision before a rollback is the one that it is leaving.
    const lastGood = release.revisions.find(({ number }) => number === rolledBackTo(record)) ?? release.lastGood;
    return ownFindings([pendingFinding({ ...release, lastGood }, contextWithoutWorkload(snapshot))], snapshot);
  }
  const failed = phase === 'failed' ? failedFinding(release, hook?.rollout.workload) : undefined;
  if (!failed) return [];
  const evidence = [{ object: `Secret/${record.secret}`, text: withoutReleaseValues(record.description, [record]) }];
  const undo = { action: 'undo', object: asTarget(release) } as const;
  const canGoBack = release.lastGood || record.description.startsWith('Rollback');
  const fixes = canGoBack ? [{ description: 'Roll the release back', intent: undo }] : [];
  return ownFindings([{ ...failed, evidence }], snapshot).map((finding) => ({ ...finding, fixes }));
}

function verdictOf(ending: Ending, hasFault: boolean): Verdict {
  if (ending === 'done') return 'healthy';
  if (ending === 'deleted') return 'unknown';
  return ending === 'unfinished' && !hasFault ? 'progressing' : 'degraded';
}

export function concludeRelease(followed: FollowedRelease): WaitedRelease {
  const { helm, record, results, unchecked } = followed;
  const { name, namespace, revisions } = helm.release;
  const [ending, state] = endingOf(followed);
  const workloads = results.map(({ diagnosis }) => diagnosis);
  const causes = results
    .filter(({ diagnosis }) => isProblem(diagnosis.verdict))
    .toSorted((a, b) => Number(endedBadly(b)) - Number(endedBadly(a)))
    .flatMap(
      ({
        diagnosis: {
          findings: [root],
          rollout,
        },
      }) => (root ? { ...root, workload: rollout.workload } : []),
    );
  const findings = [...causes, ...helmFindingsOf(followed)];
  const verdict = verdictOf(ending, findings.length > 0);
  const message = `release/${name} ${state}`;
  return {
    subject: {
      ref: { kind: 'Release', namespace, name },
      verdict,
      findings,
      activity: message,
      workloads,
      parts: [],
      unchecked,
    },
    revision: record.number,
    status: revisions.find(({ number }) => number === record.number)?.status ?? record.status,
    ending,
    message,
  };
}
