// `wait --undo-on-failure` for what Helm installed: the whole release is rolled back, or none of it.

import { formatDuration, HOUR } from '../../base/duration.ts';
import { CommandError } from '../../base/errors.ts';
import { listOf } from '../../base/words.ts';
import type { Workload } from '../../kube/api.ts';
import { argumentOf, refOf } from '../../kube/objects.ts';
import type { Check } from '../../plan/guard-result.ts';
import { refuse } from '../../plan/guards.ts';
import { plain } from '../../render/text.ts';
import { definedChecks } from '../../rollout/engine/guards.ts';
import type { Waited } from '../../rollout/follow/result.ts';
import type { Conclusion } from '../../rollout/plan.ts';
import type { ReleasePlan } from '../../rollout/release/plan.ts';
import { keyOf, objectsByKey, statedTemplateOf } from '../../rollout/release/record.ts';
import { helmWroteAt, wasEditedOutsideHelm } from '../../rollout/release/templates.ts';
import { readRecord, readRelease } from '../../rollout/run/release/records.ts';
import { undoRelease } from '../../rollout/run/release/undo.ts';
import { valueIn } from '../../snapshot/snapshot.ts';
import { findHelm } from '../../terminal/run-helm.ts';
import { asTarget, type ReleaseRef, releaseKeyOf, releaseOf, releaseRefOf } from '../../workloads/helm.ts';
import { manifestFlagOf } from '../common/manifest-flags.ts';
import type { WaitSession } from './session.ts';
import { reasonToKeep } from './undo-on-failure.ts';

/** A revision that began longer ago than this is not the one that a pipeline has just made. */
const MAX_REVISION_AGE_MS = HOUR;

interface Failure {
  /** Empty if Helm itself reports the failure. */
  readonly failed: readonly Waited[];
  /** A later revision is someone else's. */
  readonly newestRevision: number;
  /** If set, the rollback may change no other workload. */
  readonly chosen?: readonly Workload[];
}

const byHandFix = (ref: ReleaseRef) => ({
  description: 'To roll the whole release back',
  intent: { action: 'undo', object: asTarget(ref) } as const,
});

function unattendedChecks({ release, changes }: ReleasePlan, failure: Failure, startedAt: number): Check[] {
  const { failed, newestRevision, chosen } = failure;
  const { number, time = startedAt } = release.latest;
  if (number > newestRevision) return [refuse('rollout', `Revision ${number} has replaced the one that failed`)];
  const followed = new Set(chosen?.map((workload) => keyOf(refOf(workload))));
  const others = chosen ? changes.filter(({ ref, isWorkload }) => isWorkload && !followed.has(keyOf(ref))) : [];
  const edited = new Set(changes.flatMap(({ ref, wasEdited }) => (wasEdited ? keyOf(ref) : [])));
  const isUnrelated = ({ diagnosis }: Waited) =>
    edited.has(keyOf(refOf(diagnosis.rollout.workload))) ||
    // A revision that only changes a ConfigMap or Secret breaks pods of an old template.
    (diagnosis.findings[0]?.id !== 'config-changed' && reasonToKeep(diagnosis, startedAt) !== undefined);
  const refusal = (id: string, summary: string) => refuse(id, summary, byHandFix(release));
  return definedChecks(
    startedAt - time > MAX_REVISION_AGE_MS &&
      refusal('revision', `Revision ${number} is ${formatDuration(startedAt - time)} old`),
    failed.length > 0 &&
      failed.every(isUnrelated) &&
      refusal('revision', `The pods that fail do not come from revision ${number}`),
    others.length > 0 &&
      refusal(
        'selection',
        `Helm would also roll back ${listOf(others.map(({ ref }) => argumentOf(ref)))}, which this command was not given`,
      ),
  );
}

/** A rollback that fails is returned and not thrown, because the cause of the failure must still be reported. */
export async function rollBackRelease(session: WaitSession, ref: ReleaseRef, failure: Failure): Promise<Conclusion> {
  const { cluster, terminal, flags, startedAt } = session;
  try {
    const { conclusion } = await undoRelease({
      cluster,
      terminal,
      planStream: terminal.err,
      helm: await findHelm(),
      ref: { name: ref.name, namespace: ref.namespace },
      wanted: 'last-good',
      flags: { settle: flags.settle, timeout: flags.timeout, soak: flags.soak, yes: true, 'dry-run': 'none' },
      moreChecks: (plan) => unattendedChecks(plan, failure, startedAt),
    });
    return conclusion;
  } catch (error) {
    return notRolledBack(error, ref);
  }
}

/** Once Helm has been started, `undoRelease` returns its errors, so this one came before any write. */
function notRolledBack(error: unknown, ref: ReleaseRef): Conclusion {
  if (!(error instanceof CommandError)) throw error;
  return {
    result: 'refused',
    message: `Release ${ref.name} was not rolled back: ${error.message}`,
    next: [byHandFix(ref)],
  };
}

/**
 * For workloads that were chosen one by one. Notes the revision of each one's release as the wait begins. The function
 * that it returns gives no conclusion if the failure is not Helm's to undo.
 */
export async function releaseRollbackFor(session: WaitSession, chosen: readonly Workload[]) {
  const { cluster, terminal, flags } = session;
  const firstRevisions = await cluster.read((snapshot) => {
    const live = chosen.flatMap(
      ({ kind, metadata }) =>
        (valueIn(snapshot.get(kind, metadata.namespace, metadata.name)) as Workload | undefined) ?? [],
    );
    return new Map(
      live.flatMap((workload) => {
        const ref = releaseRefOf(workload);
        return ref ? [[releaseKeyOf(workload), valueIn(releaseOf(ref, snapshot))?.latest.number] as const] : [];
      }),
    );
  });
  if (firstRevisions.size > 0) {
    await findHelm().catch(({ message }: Error) =>
      terminal.err.print(plain(`Warning: ${message}, so what Helm installed will not be rolled back`)),
    );
  }

  return async (waited: Waited): Promise<Conclusion | undefined> => {
    const { rollout } = waited.diagnosis;
    const { workload } = rollout;
    const ref = releaseRefOf(workload);
    if (!ref) return undefined;
    try {
      const lookup = await cluster.read((snapshot) => releaseOf(ref, snapshot));
      // A copy of a workload keeps Helm's annotations, although no release has it.
      if (lookup.state === 'absent' && helmWroteAt(workload) === undefined) return undefined;
      const { latest } = await readRelease(cluster, ref);
      const stated = objectsByKey(await readRecord(cluster, ref, latest)).get(keyOf(refOf(workload)));
      // Undoing an edit takes the workload back to what the release states.
      if (!stated || wasEditedOutsideHelm(rollout, statedTemplateOf(stated))) return undefined;
      // With -f the wait may begin before the upgrade that applies the file.
      const appliedFile = manifestFlagOf(flags) && (helmWroteAt(workload) ?? 0) >= (latest.time ?? 0);
      const newestRevision = (firstRevisions.get(releaseKeyOf(workload)) ?? latest.number) + (appliedFile ? 1 : 0);
      return await rollBackRelease(session, ref, { failed: [waited], newestRevision, chosen });
    } catch (error) {
      return notRolledBack(error, ref);
    }
  };
}
