// The guards of a Helm rollback. Helm itself checks nothing: it writes over a running upgrade, and deletes claims.

import { abortFix, liftHoldFix, resumeFix } from '../../causes/canary-fixes.ts';
import type { StatefulSet, Workload } from '../../kube/api.ts';
import { argumentOf, refOf } from '../../kube/objects.ts';
import { isCustomKind } from '../../kube/resources.ts';
import type { Check } from '../../plan/guard-result.ts';
import { refuse, warn } from '../../plan/guards.ts';
import { type Snapshot, valueIn } from '../../snapshot/snapshot.ts';
import { belongsTo, type Release, releaseRefOf } from '../../workloads/helm.ts';
import { adapterOf } from '../../workloads/index.ts';
import { managerOf } from '../../workloads/manager.ts';
import { runsOnce } from '../../workloads/pods.ts';
import { definedChecks, unreadableState } from '../engine/guards.ts';
import { canStoreState, isKeptHold, recordedStateOf } from '../state/state.ts';
import { namesOf } from './changes.ts';
import { noDataIsDeleted, noHookDeletesData, noVersionChangeDeletesData } from './deleted-data.ts';
import { operatorResourceChecks } from './operator-resources.ts';
import { hasRollout, keyOf, liveObjectOf, lookUp, objectsByKey } from './record.ts';
import { replacedPodChecks } from './replaced-pods.ts';
import type { Rollback } from './rollback.ts';
import { scaleDownChecks } from './scale-down.ts';

/** Flux marks what it installs. For a release with no workload, the writer of Helm's record shows it. */
function noControllerOwnsIt(release: Release, workloads: readonly Workload[], snapshot: Snapshot) {
  const managers = workloads.flatMap((workload) => managerOf(workload) ?? []);
  const flux = managers.find(({ tool, kind }) => tool === 'Flux' && kind === 'HelmRelease');
  const labels = { matchLabels: { owner: 'helm', name: release.name } };
  const records = valueIn(snapshot.list('Secret', release.namespace, { labels, metadataOnly: true }));
  const writers = records?.find(({ metadata }) => metadata.name === release.latest.secret)?.metadata.managedFields;
  if (flux || writers?.some(({ manager }) => manager === 'helm-controller')) {
    return refuse('manager', `It belongs to ${flux?.title ?? "Flux's helm-controller"}, which would upgrade it again`, {
      description: 'Revert the change in Git',
    });
  }
  const other = managers.find(({ tool }) => tool === 'Argo CD' || tool === 'Flux');
  return other && warn('manager', `${other.title} writes it too, and may put the change back at its next sync`);
}

/** The other guards would pass over a workload that they cannot see. */
function workloadsAreReadable({ from, to, snapshot }: Rollback): Check | undefined {
  for (const object of [...from.objects, ...to.objects].filter(hasRollout)) {
    const lookup = lookUp(object, snapshot);
    if (lookup.state === 'unread') return refuse('workloads', `${namesOf([object])} cannot be read (${lookup.reason})`);
  }
  return undefined;
}

/** As after `keep` or `--take-ownership`. Unlike an upgrade, a rollback does not look at who owns an object. */
function noOtherReleaseOwnsIt({ release, changes, to, workloads, snapshot }: Rollback): Check | undefined {
  const written = [...changes, ...to.objects].flatMap((object) => liveObjectOf(object, snapshot) ?? []);
  for (const object of [...written, ...workloads]) {
    const owner = releaseRefOf(object);
    if (!owner || belongsTo(object, release)) continue;
    const summary = `${argumentOf(refOf(object))} now belongs to release ${owner.name} in ${owner.namespace}, and Helm may overwrite or delete it`;
    return refuse('manager', summary, {
      description:
        'Run helm upgrade with the earlier values and without that object. Annotate it with helm.sh/resource-policy=keep first',
    });
  }
  return undefined;
}

function noCanaryIsRunning(set: StatefulSet): Check | undefined {
  const recorded = recordedStateOf(set);
  const name = argumentOf(refOf(set));
  if (recorded.is === 'none') return undefined;
  if (recorded.is === 'unreadable') return unreadableState(set, `${name}: ${recorded.reason}`);
  if (recorded.is === 'rollback') {
    return refuse('state', `A rollback of ${name} has not finished`, resumeFix(set, recorded.state));
  }
  if (isKeptHold(recorded.state)) {
    // Helm applies nothing by itself, so the hold may go before the release does.
    const fix = liftHoldFix(set, 'Lift that hold, and then run this again');
    return refuse('state', `An aborted canary still holds ${name}`, fix);
  }
  const summary = `A canary holds ${name}, and Helm would change its template or lift its hold`;
  return refuse('state', summary, abortFix(set, 'Abort the canary first, and follow its advice for the release'));
}

/** Such an object is left by an upgrade that failed before it could delete it, or by the `keep` policy. */
function helmKnowsEveryObject({ from, to, snapshot, helmMajor }: Rollback): Check | false {
  if (helmMajor >= 4) return false;
  const present = objectsByKey(from);
  const unknown = to.objects.filter((object) => !present.has(keyOf(object.ref)) && liveObjectOf(object, snapshot));
  return (
    unknown.length > 0 &&
    refuse(
      'helm-version',
      `Helm 3 would stop part of the way at ${namesOf(unknown)}, which exists and is not in revision ${from.number}`,
      {
        description: 'Put Helm 4 on PATH, or run helm upgrade with the earlier chart and values',
      },
    )
  );
}

function warningsOf({ from, changes, workloads }: Rollback): Check[] {
  const edited = changes.filter(({ wasEdited }) => wasEdited);
  const custom = changes.filter(
    ({ ref, isWorkload, action }) => isWorkload && isCustomKind(ref.kind) && action === 'change',
  );
  const changed = new Set(changes.map(({ ref }) => keyOf(ref)));
  const held = workloads
    .filter((one) => adapterOf(one).paused || adapterOf(one).strategy?.type === 'OnDelete')
    .map((one) => ({ ref: refOf(one) }))
    .filter(({ ref }) => changed.has(keyOf(ref)));
  const jobs = from.hooks.filter(
    ({ ref, events }) => runsOnce(ref.kind) && events.some((one) => one.endsWith('-upgrade')),
  );
  return definedChecks(
    edited.length > 0 && warn('template', `Edits made outside Helm may be overwritten in ${namesOf(edited)}`),
    custom.length > 0 &&
      warn(
        'controller',
        `The controller of ${namesOf(custom)} decides how pods go back. A canary under way there ends, and a leader may move`,
      ),
    held.length > 0 && warn('strategy', `No pod is replaced in ${namesOf(held)} while it is paused or OnDelete`),
    jobs.length > 0 && warn('hooks', `What the hook ${namesOf(jobs)} did, such as a migration, is not undone`),
  );
}

export function guardsOf(rollback: Rollback): Check[] {
  const sets = rollback.workloads.filter(canStoreState);
  return definedChecks(
    noControllerOwnsIt(rollback.release, rollback.workloads, rollback.snapshot),
    workloadsAreReadable(rollback),
    noOtherReleaseOwnsIt(rollback),
    ...sets.map(noCanaryIsRunning),
    noDataIsDeleted(rollback.changes, rollback.workloads),
    noHookDeletesData(rollback.to, rollback.snapshot),
    noVersionChangeDeletesData(rollback.from, rollback.to, rollback.snapshot),
    ...scaleDownChecks(rollback),
    ...operatorResourceChecks(rollback),
    helmKnowsEveryObject(rollback),
    ...sets.flatMap((set) => replacedPodChecks(set, rollback)),
    ...warningsOf(rollback),
  );
}
