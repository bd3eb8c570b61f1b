// Which revision a Helm rollback goes to.

import { isDeepStrictEqual } from 'node:util';
import { listOf } from '../../../base/words.ts';
import type { Fix } from '../../../causes/finding.ts';
import type { LiveCluster } from '../../../cluster/cluster.ts';
import type { Check } from '../../../plan/guard-result.ts';
import { refuse, warn } from '../../../plan/guards.ts';
import { asTarget, isPendingRevision, type Release, wasDeployed } from '../../../workloads/helm.ts';
import { definedChecks } from '../../engine/guards.ts';
import {
  isFailedRollback,
  isOfOtherInstall,
  type ReleaseRecord,
  rolledBackTo,
  wasReallyDeployed,
} from '../../release/record.ts';
import { neverHealthyIn } from '../../release/templates.ts';
import type { Wanted } from '../../rollback/target.ts';
import { readRecord } from './records.ts';

export interface ReleaseTarget {
  /** The revision to give to Helm. */
  readonly to?: ReleaseRecord;
  /** The revision that the release is on, or is being rolled back to, already. */
  readonly reached?: number;
  readonly checks: readonly Check[];
}

const historyFix = ({ name, namespace }: Release): Fix => ({
  description: 'See its revisions',
  intent: { action: 'helm-history', release: { name, namespace } },
});

const refused = (...reason: Parameters<typeof refuse>): ReleaseTarget => ({ checks: [refuse(...reason)] });

const earlierInstallText = ({ number }: ReleaseRecord) =>
  `Revision ${number} is from before the release was installed again, and may not fit its present data`;

/**
 * Reads the revisions before the latest, newest first. An upgrade that follows a failed second install may have the
 * time of the first, so all that lies before a revision of another install counts as earlier too.
 */
async function* earlierRecords(cluster: LiveCluster, release: Release, latest: ReleaseRecord) {
  let isEarlierInstall = false;
  for (const revision of release.revisions.slice(1)) {
    const record = await readRecord(cluster, release, revision);
    isEarlierInstall ||= isOfOtherInstall(record, latest);
    yield { record, isEarlierInstall };
  }
}

async function isOfEarlierInstall(cluster: LiveCluster, release: Release, latest: ReleaseRecord, number: number) {
  for await (const { record, isEarlierInstall } of earlierRecords(cluster, release, latest)) {
    if (record.number <= number) return record.number === number && isEarlierInstall;
  }
  return false;
}

export async function releaseTargetOf(
  cluster: LiveCluster,
  release: Release,
  latest: ReleaseRecord,
  wanted: Wanted,
): Promise<ReleaseTarget> {
  const origin = latest.status === 'failed' ? undefined : rolledBackTo(latest);
  if (latest.status.startsWith('uninstall')) return refused('helm', `It is ${latest.status}`, historyFix(release));
  if (origin !== undefined && wanted === 'last-good') {
    return refused('revision', `Revision ${latest.number} is itself a rollback, to ${origin}`, historyFix(release));
  }
  if (origin !== undefined && (wanted === origin || typeof wanted !== 'number')) {
    const summary = `Revision ${latest.number} is a rollback to ${origin} already, so this only follows it. To go elsewhere, pass --to-revision`;
    return { reached: origin, checks: [warn('revision', summary)] };
  }
  if (isPendingRevision(latest)) {
    return refused('helm', `Revision ${latest.number} is ${latest.status}, so Helm may still be working on it`, {
      description: 'Wait until Helm has ended. If it was stopped, this gives the way out',
      intent: { action: 'wait', object: asTarget(release) },
    });
  }
  if (wanted === latest.number && wasDeployed(latest)) {
    return {
      reached: wanted,
      checks: [warn('revision', `It is on revision ${wanted} already, so this only follows it`)],
    };
  }
  if (typeof wanted === 'number') return chosenTarget(cluster, release, latest, wanted);
  return previousTarget(cluster, release, latest, wanted);
}

async function chosenTarget(cluster: LiveCluster, release: Release, latest: ReleaseRecord, wanted: number) {
  const revision = release.revisions.find(({ number }) => number === wanted);
  if (!revision) {
    const kept = listOf(release.revisions.map(({ number }) => `${number}`).reverse(), 12);
    return refused('revision', `It has no revision ${wanted}; it has ${kept}`, historyFix(release));
  }
  const to = await readRecord(cluster, release, revision);
  const flaw = wasReallyDeployed(to)
    ? await cluster.read((snapshot) => neverHealthyIn(to, latest, snapshot))
    : 'Helm did not finish it';
  const checks = definedChecks(
    (await isOfEarlierInstall(cluster, release, latest, wanted)) && warn('history', earlierInstallText(to)),
    !!flaw && warn('revision', `Revision ${wanted} never became healthy: ${flaw}`),
  );
  return { to, checks };
}

async function previousTarget(
  cluster: LiveCluster,
  release: Release,
  latest: ReleaseRecord,
  wanted: Exclude<Wanted, number>,
): Promise<ReleaseTarget> {
  const skipped: { number: number; summary: string }[] = [];
  for await (const { record: to, isEarlierInstall } of earlierRecords(cluster, release, latest)) {
    if (!wasDeployed(to)) continue;
    if (isEarlierInstall) {
      if (skipped.length > 0) break;
      return refused(
        'history',
        `${earlierInstallText(to)}. To go there anyway, pass --to-revision ${to.number}`,
        historyFix(release),
      );
    }
    // A second install that failed is described in the same words, so this comes after the test for that.
    if (isFailedRollback(latest) && wanted === 'last-good') {
      return refused('revision', `Revision ${latest.number} is itself a rollback, which failed`, historyFix(release));
    }
    if (!wasReallyDeployed(to)) continue;
    // A rollback that failed is tried again. The revision before it is the one that it was leaving.
    if (isFailedRollback(latest) || rolledBackTo(latest) !== undefined) {
      if (!isDeepStrictEqual(to.objects, latest.objects)) continue;
      const summary = `Revision ${latest.number} is a rollback that failed, and this repeats it. An object or field that it failed to remove may stay`;
      return { to, checks: [warn('revision', summary)] };
    }
    const flaw = await cluster.read((snapshot) => neverHealthyIn(to, latest, snapshot));
    if (flaw) {
      skipped.push({ number: to.number, summary: `Revision ${to.number} never became healthy: ${flaw}` });
      continue;
    }
    const [first] = skipped;
    if (!first || wanted === 'last-good')
      return { to, checks: skipped.map(({ summary }) => warn('revision', summary)) };
    return refused('revision', `${first.summary}. To go there anyway, pass --to-revision ${first.number}`, {
      description: `Go to revision ${to.number}`,
      intent: { action: 'undo', object: asTarget(release), toRevision: to.number },
    });
  }
  const [first] = skipped;
  if (first) return refused('revision', `${first.summary}, and none before it is known to work`, historyFix(release));
  const summary =
    latest.number === 1
      ? 'This is its first install, so there is nothing to go back to'
      : 'No earlier revision that Helm deployed is left to go back to';
  return refused('history', summary, { description: 'Correct the chart or its values, and run helm upgrade' });
}
