// Keeps a suggested `helm rollback` from deleting claims. The release's manifests are not read, so this goes by the live objects.

import { unique } from '../../base/collections.ts';
import { listOf } from '../../base/words.ts';
import type { Fix } from '../../causes/finding.ts';
import type { RuleContext } from '../../causes/rule.ts';
import { HELM_RESOURCE_POLICY } from '../../kube/annotations.ts';
import type { AnyObject, Claim, StatefulSet } from '../../kube/api.ts';
import { argumentOf, controllerOf, createdAt, isDeleting, namespaceOf, refOf } from '../../kube/objects.ts';
import { isCustom, isCustomKind, kindOf } from '../../kube/resources.ts';
import { itemsIn, type Snapshot, valueIn } from '../../snapshot/snapshot.ts';
import { MOST_OWNER_LEVELS } from '../../workloads/custom/descendants.ts';
import {
  asTarget,
  belongsTo,
  existedDuring,
  isKeptByHelm,
  isPendingRevision,
  type Release,
  type ReleaseRevision,
  releaseOf,
} from '../../workloads/helm.ts';

interface SuggestedRollback {
  readonly release: Release;
  readonly to: ReleaseRevision;
  readonly snapshot: Snapshot;
}

/** The claim, then the StatefulSet or the operator's resources that take it with them. Undefined if one cannot be read. */
function withOwners(object: AnyObject, snapshot: Snapshot, levels = MOST_OWNER_LEVELS): AnyObject[] | undefined {
  const reference = controllerOf(object) ?? object.metadata.ownerReferences?.[0];
  const kind = reference && kindOf(reference);
  if (!reference || levels === 0 || !(kind === 'StatefulSet' || isCustomKind(kind))) return [object];
  const lookup = snapshot.get(kind, namespaceOf(object), reference.name);
  if (lookup.state === 'unread') return undefined;
  const owner = valueIn(lookup);
  const above = owner?.metadata.uid === reference.uid ? withOwners(owner, snapshot, levels - 1) : [];
  return above && [object, ...above];
}

/** A claim's holder is the object of the release that it is, or that owns it. */
function holdersOf(claims: readonly Claim[], { release, to, snapshot }: SuggestedRollback) {
  const isNew = (object: AnyObject) => !existedDuring(object, to, release);
  const [added, grown] = [new Set<AnyObject>(), new Set<AnyObject>()];
  let hasUnreadOwner = false;
  for (const claim of claims) {
    const chain = withOwners(claim, snapshot);
    hasUnreadOwner ||= !chain && isNew(claim);
    // An operator may copy the release's annotations to what it makes, so the highest owner counts.
    const holder = chain?.findLast((object) => belongsTo(object, release));
    if (!holder) continue;
    if (isNew(holder)) added.add(holder);
    else if (isCustom(holder) && isNew(claim)) grown.add(holder);
  }
  return { added: [...added], grown: [...grown], hasUnreadOwner };
}

/** Sets that delete the claims of the pods that they lose, and may have had fewer in that revision. */
function setsThatMayShrink(claims: readonly Claim[], { release, to, snapshot }: SuggestedRollback): StatefulSet[] {
  const recent = claims.filter(
    (claim) => /-\d+$/.test(claim.metadata.name) && (createdAt(claim) ?? 0) >= (to.time ?? 0),
  );
  const withoutOrdinal = new Set(recent.map(({ metadata }) => metadata.name.replace(/-\d+$/, '')));
  return unique(recent.map(namespaceOf))
    .flatMap((namespace) => itemsIn(snapshot.list('StatefulSet', namespace)))
    .filter((set) => belongsTo(set, release) && existedDuring(set, to, release))
    .filter(
      ({ metadata, spec }) =>
        spec.persistentVolumeClaimRetentionPolicy?.whenScaled === 'Delete' &&
        spec.volumeClaimTemplates?.some((template) =>
          withoutOrdinal.has(`${template.metadata?.name}-${metadata.name}`),
        ),
    );
}

function keepFix(holder: AnyObject, isFirst: boolean, { to }: SuggestedRollback): Fix {
  const name = `${argumentOf(refOf(holder))}${holder.kind === 'PersistentVolumeClaim' ? '' : ' and its claims'}`;
  return {
    description: isFirst
      ? `Before a rollback to revision ${to.number}, keep Helm from deleting ${name}, which came later`
      : `Keep ${name} too`,
    intent: { action: 'annotate', object: refOf(holder), key: HELM_RESOURCE_POLICY, value: 'keep' },
  };
}

/** `undo` reads both revisions, and refuses a rollback that deletes claims. It does not act on a pending release. */
function rollbackUnlessShrinking(
  { description }: Fix,
  steps: readonly Fix[],
  mayShrink: readonly AnyObject[],
  { release, to }: SuggestedRollback,
): Fix[] {
  const names = listOf(mayShrink.map((object) => argumentOf(refOf(object))));
  const unless = `${description}, unless that scales down ${names} and so deletes claims`;
  if (isPendingRevision(release.latest)) {
    return [{ description: `${unless}. Compare the sizes in helm get manifest, then run helm rollback` }, ...steps];
  }
  // It also replaces the stuck pods, which is what the steps are for.
  const intent = { action: 'undo', object: asTarget(release), toRevision: to.number } as const;
  return [{ description: `${unless}. This checks first`, intent }];
}

const withAdviceToCheck = (fix: Fix): Fix => ({
  ...fix,
  description: `${fix.description}. Check first that no later revision added a claim, which it would delete`,
});

/** `group` is a fix with its steps. Any but a Helm rollback is returned as it is. */
export function withClaimsKept(group: readonly Fix[], { rollout, snapshot }: RuleContext): readonly Fix[] {
  const [fix, ...steps] = group;
  if (fix?.intent?.action !== 'helm-rollback') return group;
  const { release: ref, revision } = fix.intent;
  const release = valueIn(releaseOf(ref, snapshot));
  const to = release?.revisions.find(({ number }) => number === revision);
  const namespaces = unique([ref.namespace, rollout.workload.metadata.namespace ?? ref.namespace]);
  const listings = namespaces.map((namespace) => snapshot.list('PersistentVolumeClaim', namespace));
  if (!release || !to || listings.some(({ state }) => state === 'unread')) return [withAdviceToCheck(fix), ...steps];

  const rollback = { release, to, snapshot };
  // A claim that was never bound holds no data.
  const claims = listings.flatMap(itemsIn).filter((claim) => claim.spec?.volumeName && !isDeleting(claim));
  const { added, grown, hasUnreadOwner } = holdersOf(claims, rollback);
  const mayShrink = [...grown, ...setsThatMayShrink(claims, rollback)];
  const keeps = added.filter((holder) => !isKeptByHelm(holder));
  const goBack =
    mayShrink.length > 0
      ? rollbackUnlessShrinking(fix, steps, mayShrink, rollback)
      : [hasUnreadOwner ? withAdviceToCheck(fix) : fix, ...steps];
  return [...keeps.map((holder, index) => keepFix(holder, index === 0, rollback)), ...goBack].map((step, index) =>
    index === 0 ? step : { ...step, isNextStep: true },
  );
}
