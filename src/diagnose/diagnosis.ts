// What `status` and `why` report of a workload.

import { isPartialHold } from '../causes/catalog.ts';
import type { Finding, Note, Verdict } from '../causes/finding.ts';
import type { Job, Pod } from '../kube/api.ts';
import type { Unchecked } from '../snapshot/snapshot.ts';
import type { Change } from '../workloads/changes.ts';
import type { Revision, Rollout } from '../workloads/rollout.ts';

/** The judgement of one workload: what `status`, `wait`, `canary` and `check` need. */
export interface Diagnosis {
  readonly rollout: Rollout;
  readonly verdict: Verdict;
  /** When the root cause began, in epoch milliseconds. */
  readonly since?: number;
  /** Root cause first. */
  readonly findings: readonly Finding[];
  /** What a `progressing` workload is doing, where no finding says so. */
  readonly activity?: string;
  readonly notes?: readonly Note[];
  readonly unchecked: readonly Unchecked[];
}

/** A Diagnosis with all else that `why` shows. */
export interface Explanation extends Diagnosis {
  readonly now: number;
  /** The pod that the user named, if it was one. */
  readonly focus?: Pod;
  /** What the template has changed since the last revision known to work, or else since the one before. */
  readonly changed?: { readonly from: Revision; readonly changes: readonly Change[] };
  /** A CronJob's latest runs, newest first. */
  readonly runs?: readonly Rollout<Job>[];
  readonly nextRunAt?: number;
}

/** The hold that keeps a change from some pods. A workload that is only suspended or scaled to zero has none. */
export function heldChangeOf({ verdict, findings }: Diagnosis): Finding | undefined {
  const keepsChange = ({ id, pods }: Finding) => isPartialHold(id) || (id === 'paused' && pods.length > 0);
  return verdict === 'held' ? findings.find(keepsChange) : undefined;
}
