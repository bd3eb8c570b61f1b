// Runs `helm rollback`, and tells from the release's records what it did.

import { formatDuration } from '../../../base/duration.ts';
import { deadline } from '../../../commands/common/deadline.ts';
import { record as recordEvent } from '../../../commands/common/record.ts';
import { eventOn } from '../../../plan/event.ts';
import { valueIn } from '../../../snapshot/snapshot.ts';
import { helmRollback, hookTimeoutFor } from '../../../terminal/run-helm.ts';
import { asTarget, isPendingRevision, type Release } from '../../../workloads/helm.ts';
import type { Conclusion } from '../../plan.ts';
import { withoutReleaseValues } from '../../release/helm-error.ts';
import { type ReleaseRecord, rolledBackTo } from '../../release/record.ts';
import { finish } from './finish.ts';
import { readRecord, readRelease } from './records.ts';
import { againFix, type ReleaseSession, stoppedEarly } from './session.ts';

export async function runHelm(session: ReleaseSession, from: ReleaseRecord, to: ReleaseRecord): Promise<Conclusion> {
  const { cluster, terminal, helm, ref, flags } = session;
  const progress = await terminal.progress();
  const running = `Running helm rollback ${ref.name} ${to.number}`;
  if (progress.isLive) progress.show(running);
  else progress.log(running);
  const hookTimeoutMs = hookTimeoutFor(flags.timeout);
  const run = await helmRollback(helm, {
    ...ref,
    revision: to.number,
    isAppliedOnServer: to.isAppliedOnServer,
    kubeconfig: cluster.kubeconfigFor({ namespace: ref.namespace, isSelfContained: true }),
    hookTimeoutMs,
    signal: deadline(flags.timeout, terminal.interruption()),
  }).finally(() => progress.stop());
  if (run.ending === 'running') {
    const risk = `If it is killed, or a hook fails or takes over ${formatDuration(hookTimeoutMs)}, the release stays pending-rollback, which blocks upgrades`;
    const follow = {
      description: 'Follow it to its end. If it is stuck, this gives the way out',
      intent: { action: 'undo', object: asTarget(ref), toRevision: to.number } as const,
    };
    return { ...stoppedEarly(session, `Helm goes on with the rollback by itself. ${risk}`), next: [follow] };
  }

  const release = await readRelease(cluster, ref);
  const { latest } = release;
  if (latest.number > from.number) await leaveEvent(session, release, from, to);
  if (run.ending === 'failed') {
    const reason = withoutReleaseValues(run.error, [from, to]);
    if (latest.number === from.number)
      return { result: 'failed', message: `Helm failed, and changed nothing: ${reason}` };
    // After a hook has failed, Helm leaves its record pending, and a rerun could not tell that from a running Helm.
    const repeat = isPendingRevision(latest)
      ? {
          description: 'Once that is mended, run Helm again',
          intent: { action: 'helm-rollback', release: ref, revision: to.number } as const,
        }
      : againFix(session, 'Once that is mended, repeat the rollback');
    return {
      result: 'failed',
      message: `Helm failed, and may have rolled back only a part: ${reason}`,
      next: [repeat],
    };
  }
  const made = await readRecord(cluster, ref, latest);
  if (latest.number !== from.number + 1 || rolledBackTo(made) !== to.number) {
    const next = [{ description: 'See its revisions', intent: { action: 'helm-history', release: ref } as const }];
    return { result: 'disturbed', message: 'Someone else ran Helm on the release at the same time', next };
  }
  return finish(session, release, made, true);
}

/** A release is no object, so the Event is on the Secret in which Helm stores the new revision. */
async function leaveEvent({ cluster }: ReleaseSession, release: Release, from: ReleaseRecord, to: ReleaseRecord) {
  const labels = { matchLabels: { owner: 'helm', name: release.name } };
  const secrets = await cluster.read((snapshot) =>
    valueIn(snapshot.list('Secret', release.namespace, { labels, metadataOnly: true })),
  );
  const secret = secrets?.find(({ metadata }) => metadata.name === release.latest.secret);
  const message = `Rolling back release ${release.name} from revision ${from.number} to revision ${to.number}`;
  if (secret) await recordEvent(cluster, eventOn(secret, { reason: 'RollingBack', message }, cluster.client.now()));
}
