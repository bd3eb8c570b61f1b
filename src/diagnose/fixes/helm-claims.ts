// Keeps a suggested `helm rollback` from deleting claims. The release's manifests are not read, so this goes by the live objects.

import { unique, uniqueBy } from '../../base/collections.ts';
import { listOf } from '../../base/words.ts';
import type { Fix } from '../../causes/finding.ts';
import type { RuleContext } from '../../causes/rule.ts';
import { HELM_RESOURCE_POLICY } from '../../kube/annotations.ts';
import type { AnyObject, Claim, StatefulSet } from '../../kube/api.ts';
import { argumentOf, controllerOf, createdAt, isDeleting, namespaceOf, refOf } from '../../kube/objects.ts';
import { isCustomKind, kindOf } from '../../kube/resources.ts';
import { itemsIn, type Snapshot, valueIn } from '../../snapshot/snapshot.ts';
import { MOST_OWNER_LEVELS } from '../../workloads/custom/descendants.ts';
import {
  asTarget,
  existedDuring,
  isKeptByHelm,
  isPendingRevision,
  type Release,
  type ReleaseRevision,
  releaseOf,
  releaseRefOf,
} from '../../workloads/helm.ts';

interface Rollback {
  readonly release: Release;
  readonly to: ReleaseRevision;
  readonly snapshot: Snapshot;
}

function isOf(release: Release, object: AnyObject): boolean {
  const ref = releaseRefOf(object);
  return ref?.name === release.name && ref.namespace === release.namespace;
}

/** The claim, then the StatefulSet or the operator's resources that take it with them when they are deleted. */
function withOwners(object: AnyObject, snapshot: Snapshot, levels = MOST_OWNER_LEVELS): AnyObject[] {
  const reference = controllerOf(object) ?? object.metadata.ownerReferences?.[0];
  const kind = reference && kindOf(reference);
  if (!reference || levels === 0 || !(kind === 'StatefulSet' || isCustomKind(kind))) return [object];
  const owner = valueIn(snapshot.get(kind, namespaceOf(object), reference.name));
  return [object, ...(owner?.metadata.uid === reference.uid ? withOwners(owner, snapshot, levels - 1) : [])];
}

/** The objects that later revisions added, and whose deletion would delete one of the claims. */
function addedHolders(claims: readonly Claim[], { release, to, snapshot }: Rollback): AnyObject[] {
  const holders = claims
    .filter((claim) => !existedDuring(claim, to, release))
    // An operator may copy the release's annotations to what it makes, so the highest owner counts.
    .flatMap((claim) => withOwners(claim, snapshot).findLast((object) => isOf(release, object)) ?? [])
    .filter((holder) => !existedDuring(holder, to, release) && !isKeptByHelm(holder));
  return uniqueBy(holders, ({ metadata }) => metadata.uid);
}

/** Sets that delete the claims of the pods that they lose, and may have had fewer in that revision. */
function setsThatMayShrink(claims: readonly Claim[], { release, to, snapshot }: Rollback): StatefulSet[] {
  const recent = claims.filter(
    (claim) => /-\d+$/.test(claim.metadata.name) && (createdAt(claim) ?? 0) >= (to.time ?? 0),
  );
  const withoutOrdinal = new Set(recent.map(({ metadata }) => metadata.name.replace(/-\d+$/, '')));
  return unique(recent.map(namespaceOf))
    .flatMap((namespace) => itemsIn(snapshot.list('StatefulSet', namespace)))
    .filter((set) => isOf(release, set) && existedDuring(set, to, release))
    .filter(
      ({ metadata, spec }) =>
        spec.persistentVolumeClaimRetentionPolicy?.whenScaled === 'Delete' &&
        spec.volumeClaimTemplates?.some((template) =>
          withoutOrdinal.has(`${template.metadata?.name}-${metadata.name}`),
        ),
    );
}

function keepFix(holder: AnyObject, isFirst: boolean, { to }: Rollback): Fix {
  const name = `${argumentOf(refOf(holder))}${holder.kind === 'PersistentVolumeClaim' ? '' : ' and its claims'}`;
  return {
    description: isFirst
      ? `Before a rollback to revision ${to.number}, keep Helm from deleting ${name}, which came later`
      : `Keep ${name} too`,
    intent: { action: 'annotate', object: refOf(holder), key: HELM_RESOURCE_POLICY, value: 'keep' },
    isNextStep: !isFirst,
  };
}

/** `undo` reads both revisions, and refuses a rollback that deletes claims. It does not act on a pending release. */
function checkedFix({ description }: Fix, sets: readonly StatefulSet[], { release, to }: Rollback): Fix {
  const names = listOf(sets.map((set) => argumentOf(refOf(set))));
  const unless = `${description}, unless that scales down ${names}, which would delete claims`;
  if (isPendingRevision(release.latest)) {
    return { description: `${unless}. Compare the replicas in helm get manifest, then run helm rollback` };
  }
  return {
    description: `${unless}. This checks first`,
    intent: { action: 'undo', object: asTarget(release), toRevision: to.number },
  };
}

/** `group` is a fix with its steps. Any but a Helm rollback is returned as it is. */
export function withClaimsKept(group: readonly Fix[], { rollout, snapshot }: RuleContext): readonly Fix[] {
  const [fix, ...steps] = group;
  if (fix?.intent?.action !== 'helm-rollback') return group;
  const { release: ref, revision } = fix.intent;
  const release = valueIn(releaseOf(ref, snapshot));
  const to = release?.revisions.find(({ number }) => number === revision);
  const namespaces = unique([ref.namespace, rollout.workload.metadata.namespace ?? ref.namespace]);
  const listings = namespaces.map((namespace) => snapshot.list('PersistentVolumeClaim', namespace));
  if (!release || !to || listings.some(({ state }) => state === 'unread')) {
    const check = 'Check first that no later revision added a claim, which it would delete';
    return [{ ...fix, description: `${fix.description}. ${check}` }, ...steps];
  }

  const rollback = { release, to, snapshot };
  // A claim that was never bound holds no data.
  const claims = listings.flatMap(itemsIn).filter((claim) => claim.spec?.volumeName && !isDeleting(claim));
  const keeps = addedHolders(claims, rollback).map((holder, index) => keepFix(holder, index === 0, rollback));
  const sets = setsThatMayShrink(claims, rollback);
  // `undo` also replaces the stuck pods, which is what the further steps are for.
  const [first = fix, ...rest] = sets.length > 0 ? [checkedFix(fix, sets, rollback)] : group;
  return [...keeps, keeps.length > 0 ? { ...first, isNextStep: true } : first, ...rest];
}
