// A Helm release's history, from the labels of the Secrets in which Helm stores it. Their contents are never read here.

import { groupBy, valueAt } from '../base/collections.ts';
import { HELM_RELEASE_NAME, HELM_RELEASE_NAMESPACE, HELM_RESOURCE_POLICY } from '../kube/annotations.ts';
import type { AnyObject, Ref } from '../kube/api.ts';
import { createdAt } from '../kube/objects.ts';
import { found, itemsIn, type Lookup, type Snapshot } from '../snapshot/snapshot.ts';

export interface ReleaseRef {
  readonly name: string;
  /** Where Helm stores the release. Its objects may be in other namespaces. */
  readonly namespace: string;
}

export interface ReleaseRevision {
  readonly number: number;
  /** Such as `deployed`, `superseded`, `failed` or `pending-upgrade`. */
  readonly status: string;
  /** When its install, upgrade or rollback began, in epoch milliseconds. */
  readonly time: number | undefined;
  /** The name of the Secret that stores it. */
  readonly secret: string;
}

export interface Release extends ReleaseRef {
  /** Newest first. */
  readonly revisions: readonly ReleaseRevision[];
  readonly latest: ReleaseRevision;
  /** The revision to go back to from `latest`. Helm finished it, which without `--wait` does not prove that its pods ran. */
  readonly lastGood: ReleaseRevision | undefined;
}

/** For a suggested `wait` or `undo`. They take `release/NAME` like an object, although the API has no such kind. */
export const asTarget = ({ name, namespace }: ReleaseRef): Ref =>
  ({ kind: 'Release', name, namespace }) as unknown as Ref;

/** Helm does not delete it when a revision lacks it. `object` is a live one or a manifest. */
export const isKeptByHelm = (object: unknown): boolean =>
  valueAt(object, ['metadata', 'annotations', HELM_RESOURCE_POLICY]) === 'keep';

export const wasDeployed = ({ status }: ReleaseRevision): boolean => status === 'deployed' || status === 'superseded';

/** Helm is still working on it, or was killed while it did. */
export const isPendingRevision = ({ status }: ReleaseRevision): boolean => status.startsWith('pending-');

/** False if a later revision made the object, as does an install after `helm uninstall --keep-history`. */
export function existedDuring(object: AnyObject, revision: ReleaseRevision, { revisions }: Release): boolean {
  const next = revisions.findLast(({ number }) => number > revision.number);
  return (createdAt(object) ?? 0) < (next?.time ?? Infinity);
}

/** The release that installed an object. Helm does not mark its hooks in this way. */
export function releaseRefOf({ metadata }: AnyObject): ReleaseRef | undefined {
  const name = metadata.annotations?.[HELM_RELEASE_NAME];
  const namespace = metadata.annotations?.[HELM_RELEASE_NAMESPACE] ?? metadata.namespace;
  return name && namespace ? { name, namespace } : undefined;
}

export function belongsTo(object: AnyObject, { name, namespace }: ReleaseRef): boolean {
  const own = releaseRefOf(object);
  return own?.name === name && own.namespace === namespace;
}

/** The same text for all objects of one release. */
export function releaseKeyOf(object: AnyObject): string | undefined {
  const ref = releaseRefOf(object);
  return ref && `${ref.namespace}/${ref.name}`;
}

function revisionIn(secret: AnyObject): ReleaseRevision[] {
  const { version = '', status = 'unknown' } = secret.metadata.labels ?? {};
  if (!/^\d+$/.test(version)) return [];
  return [{ number: Number(version), status, time: createdAt(secret), secret: secret.metadata.name }];
}

function releaseStoredIn(secrets: readonly AnyObject[], ref: ReleaseRef): Release | undefined {
  const revisions = secrets.flatMap(revisionIn).sort((a, b) => b.number - a.number);
  const [latest, ...earlier] = revisions;
  if (!latest) return undefined;
  // Until an upgrade succeeds, the revision before it stays `deployed`. If none is, the release was installed again or
  // a rollback failed, and the labels do not show which `superseded` revision is safe.
  const lastGood = earlier.find(wasDeployed(latest) ? wasDeployed : ({ status }) => status === 'deployed');
  return { ...ref, revisions, latest, lastGood };
}

/** `unread` where Secrets are forbidden. `absent` if there is no such release, or Helm stores it outside Secrets. */
export function releaseOf({ name, namespace }: ReleaseRef, snapshot: Snapshot): Lookup<Release> {
  const labels = { matchLabels: { owner: 'helm', name } };
  const secrets = snapshot.list('Secret', namespace, { labels, metadataOnly: true });
  if (secrets.state === 'unread') return secrets;
  const release = releaseStoredIn(secrets.value, { name, namespace });
  return release ? found(release) : { state: 'absent' };
}

/** None where Secrets are forbidden. */
export function releasesIn(namespace: string, snapshot: Snapshot): Release[] {
  const secrets = snapshot.list('Secret', namespace, {
    labels: { matchLabels: { owner: 'helm' } },
    metadataOnly: true,
  });
  return [...groupBy(itemsIn(secrets), ({ metadata }) => metadata.labels?.name)].flatMap(
    ([name, own]) => releaseStoredIn(own, { name, namespace }) ?? [],
  );
}
