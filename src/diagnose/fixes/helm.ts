// Fixes for what a Helm release installed.
import { isRecord } from '../../base/collections.ts';
import { MINUTE, SECOND } from '../../base/duration.ts';
import { listOf } from '../../base/words.ts';
import type { Fix } from '../../causes/finding.ts';
import type { Intent } from '../../causes/intent.ts';
import type { RuleContext } from '../../causes/rule.ts';
import { FORMER_NUMBERS } from '../../kube/annotations.ts';
import type { AnyObject } from '../../kube/api.ts';
import { createdAt, latest, namespaceOf, timeOf } from '../../kube/objects.ts';
import { valueIn } from '../../snapshot/snapshot.ts';
import {
  existedDuring,
  isPendingRevision,
  type Release,
  type ReleaseRevision,
  releaseOf,
  wasDeployed,
} from '../../workloads/helm.ts';
import { type Manager, ownReleaseRefOf } from '../../workloads/manager.ts';
import type { Revision, Rollout } from '../../workloads/rollout.ts';

/** A controller makes the revision within this time of the write, and both times are cut to whole seconds. */
const REVISION_DELAY_MS = 2 * SECOND;

/** What is made this soon after a release revision is stored counts as made by it. */
const HELM_CREATES_WITHIN_MS = MINUTE;

const writesOf = ({ metadata }: AnyObject) =>
  (metadata.managedFields ?? []).filter(
    ({ subresource, manager }) => subresource !== 'status' && manager !== 'kube-controller-manager',
  );

const helmWritesOf = (object: AnyObject) => writesOf(object).filter(({ manager }) => manager === 'helm');
const otherWritesOf = (object: AnyObject) => writesOf(object).filter(({ manager }) => manager !== 'helm');
const helmWroteAt = (object: AnyObject) => latest(helmWritesOf(object).map(({ time }) => timeOf(time)));

/** As Helm 4 does. Its upgrades and rollbacks then fail on a field that anyone else has set to another value. */
const isAppliedOnServer = (object: AnyObject): boolean =>
  helmWritesOf(object).some(({ operation }) => operation === 'Apply');

/** `kubectl get` leaves `managedFields` out, so a saved file may not show the method. */
const mayBeAppliedOnServer = (object: AnyObject): boolean =>
  helmWritesOf(object).length === 0 || isAppliedOnServer(object);

/** The workload's release, unless Flux or Argo CD runs Helm for it. */
export function ownReleaseOf({ rollout: { workload }, snapshot }: RuleContext): Release | undefined {
  const ref = ownReleaseRefOf(workload);
  return ref && valueIn(releaseOf(ref, snapshot));
}

/** When the template was first changed from that of `good`. */
function leftAt(good: Revision, { workload, revisions, target }: Rollout): number | undefined {
  const next = revisions.findLast(({ number }) => number > good.number);
  if (!next) return undefined;
  // A template that comes back keeps its first creation time. Only a ReplicaSet records that; elsewhere it leaves a gap.
  const mayBeReused = next.scale ? next.object.metadata.annotations?.[FORMER_NUMBERS] : revisions.length < next.number;
  const lastWrite = latest(writesOf(workload).map(({ time, subresource }) => (subresource ? undefined : timeOf(time))));
  return (mayBeReused && next === target ? lastWrite : undefined) ?? createdAt(next.object);
}

function wasEditedByHand(workload: AnyObject, changedAt: number): boolean {
  const isNear = (time: number | undefined): time is number =>
    time !== undefined && Math.abs(time - changedAt) <= REVISION_DELAY_MS;
  const edit = latest(
    otherWritesOf(workload)
      .map(({ time }) => timeOf(time))
      .filter(isNear),
  );
  const upgrade = helmWroteAt(workload);
  return edit !== undefined && !(isNear(upgrade) && upgrade > edit);
}

/**
 * A workload that is younger than one of its revisions was deleted without its pods and made again, as by `resize`.
 * That is done to change an immutable field, which Helm then fails to change back.
 */
function wasMadeAgainAfter({ time = 0 }: ReleaseRevision, { workload, revisions }: Rollout): boolean {
  const made = createdAt(workload) ?? 0;
  return made > time + HELM_CREATES_WITHIN_MS && revisions.some(({ object }) => (createdAt(object) ?? made) < made);
}

/** The last release revision with the template of `good`, if an upgrade took the workload away from that template. */
function releaseRevisionWith(good: Revision, release: Release, rollout: Rollout): ReleaseRevision | undefined {
  const changedAt = leftAt(good, rollout);
  if (changedAt === undefined || wasEditedByHand(rollout.workload, changedAt)) return undefined;
  const upgrade = release.revisions.find(({ time = 0 }) => time <= changedAt);
  if (!upgrade || (upgrade.time ?? 0) <= (createdAt(good.object) ?? 0)) return undefined;
  const before = release.revisions.find((revision) => revision.number < upgrade.number && wasDeployed(revision));
  if (!before || !existedDuring(rollout.workload, before, release)) return undefined;
  return wasMadeAgainAfter(before, rollout) ? undefined : before;
}

/** Rolls the workload's release back to one of its revisions. */
export function helmRollbackFix(release: Release, to: ReleaseRevision, workload: AnyObject): Fix {
  const { name, namespace } = release;
  const roll = isPendingRevision(release.latest) ? 'Once no helm command is running on it, roll' : 'Roll';
  const forceConflicts = isAppliedOnServer(workload) && otherWritesOf(workload).length > 0;
  const also = forceConflicts ? ', over any edit by hand' : '';
  return {
    description: `${roll} all of Helm release ${name} back from its revision ${release.latest.number} to ${to.number}, the last good one${also}`,
    intent: { action: 'helm-rollback', release: { name, namespace }, revision: to.number, forceConflicts },
  };
}

export function releaseRollbackFix(good: Revision, context: RuleContext): Fix | undefined {
  const { workload } = context.rollout;
  // `withClaimsKept` needs the claims. Asked for here, they come in the same round trip as the release.
  if (ownReleaseRefOf(workload)) context.snapshot.list('PersistentVolumeClaim', namespaceOf(workload));
  const release = ownReleaseOf(context);
  const to = release && releaseRevisionWith(good, release, context.rollout);
  return to && helmRollbackFix(release, to, workload);
}

/** `a.b=1` for each value that a patch sets, and `a.b` for each that it removes. A list's item goes by its name. */
function settingsIn(value: unknown, path: readonly string[] = []): string[] {
  if (Array.isArray(value) && value.every((item) => isRecord(item) && 'name' in item)) {
    return value.flatMap(({ name, ...fields }) => settingsIn(fields, [...path, name]));
  }
  if (isRecord(value)) return Object.entries(value).flatMap(([key, inner]) => settingsIn(inner, [...path, key]));
  if (value === undefined) return [];
  if (value === null) return [path.join('.')];
  return [`${path.join('.')}=${typeof value === 'string' ? value : JSON.stringify(value)}`];
}

function changeText(settings: readonly string[], title: string): string {
  const set = settings.filter((setting) => setting.includes('='));
  const removed = settings.filter((setting) => !setting.includes('='));
  if (set.length === 0) return `remove ${listOf(removed, 8)} from ${title}`;
  return `give ${title} ${listOf(set, 8)}${removed.length > 0 ? `, and remove its ${listOf(removed, 8)}` : ''}`;
}

function patchOf(intent: Intent): object | undefined {
  if (intent.action === 'patch') return intent.patch;
  if (intent.action === 'patch-template') return intent.podSpec;
  return intent.action === 'scale' ? { spec: { replicas: intent.replicas } } : undefined;
}

/** Even Helm 3 merges the chart's `rollingUpdate` back in beside `Recreate`, and the API server refuses the two together. */
const switchesStrategy = (settings: readonly string[]): boolean =>
  settings.some((setting) => setting.startsWith('spec.strategy.type='));

/** Ending a suspension by hand puts back the value that the chart has, so it makes no conflict. */
const endsSuspensionByHand = (settings: readonly string[], object: AnyObject): boolean =>
  settings.join() === 'spec.suspend=false' && otherWritesOf(object).length > 0;

/** A patch that could make a later upgrade or rollback fail becomes the change to make in the release's values. */
export function withoutHelmConflict(fix: Fix, intent: Intent, object: AnyObject, { title }: Manager): Fix {
  const patch = patchOf(intent);
  const settings = settingsIn(patch);
  if (!patch && intent.action !== 'edit') return fix;
  const conflicts = mayBeAppliedOnServer(object) && !endsSuspensionByHand(settings, object);
  if (!conflicts && !switchesStrategy(settings)) return fix;

  const change = patch ? changeText(settings, `${object.kind} ${object.metadata.name}`) : 'do that';
  const force = isAppliedOnServer(object) && otherWritesOf(object).length > 0 ? ' --force-conflicts' : '';
  return {
    description: `${fix.description}: in the values of ${title}, ${change}, then run helm upgrade${force}. A patch by hand could make later upgrades fail`,
    isNextStep: fix.isNextStep,
  };
}
