// Whether a write by Helm was part of a release's latest revision. Only then does a rollback take it back.

import { MINUTE } from '../../base/duration.ts';
import type { AnyObject } from '../../kube/api.ts';
import { type Snapshot, valueIn } from '../../snapshot/snapshot.ts';
import { existedDuring, releaseOf } from '../../workloads/helm.ts';
import { ownReleaseRefOf } from '../../workloads/manager.ts';

/** Helm stores a revision, runs its hooks, and then writes the objects. */
const HELM_WRITES_WITHIN_MS = 10 * MINUTE;

/** `member` is any object of the release. Undefined if Flux or Argo CD runs Helm for it. */
export function upgradeThatWrote(member: AnyObject, writtenAt: number, snapshot: Snapshot) {
  const ref = ownReleaseRefOf(member);
  const release = ref && valueIn(releaseOf(ref, snapshot));
  if (!ref || !release?.lastGood || !existedDuring(member, release.lastGood, release)) return undefined;
  const delayMs = writtenAt - (release.latest.time ?? 0);
  if (delayMs < 0 || delayMs > HELM_WRITES_WITHIN_MS) return undefined;
  const rollback = { action: 'helm-rollback', release: ref, revision: release.lastGood.number } as const;
  return { number: release.latest.number, rollback };
}
