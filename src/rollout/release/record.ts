// One revision of a Helm release, with its objects. It holds Secret data, so only names and images may be printed.

import { isRecord, valueAt } from '../../base/collections.ts';
import { customWorkloadIn } from '../../input/custom-workloads.ts';
import type { RawObject } from '../../input/objects.ts';
import type { AnyObject, Ref, Workload } from '../../kube/api.ts';
import { argumentOf } from '../../kube/objects.ts';
import { kindOf, WAIT_KINDS } from '../../kube/resources.ts';
import { type Snapshot, valueIn } from '../../snapshot/snapshot.ts';
import type { ReleaseRevision } from '../../workloads/helm.ts';

export interface ReleaseObject {
  /** With the release's namespace unless the manifest names one, even for a kind that has none. */
  readonly ref: Ref;
  readonly manifest: RawObject;
}

export interface ReleaseRecord extends ReleaseRevision {
  readonly objects: readonly ReleaseObject[];
  /** Without the chart's tests. `events` are such as `pre-upgrade`. */
  readonly hooks: readonly (ReleaseObject & { readonly events: readonly string[] })[];
  /** Such as `Rollback to 3`, or Helm's error. Print it only through `withoutReleaseValues`. */
  readonly description: string;
  readonly values: unknown;
  /** Helm copies it from revision to revision, so it differs only for an earlier install under the same name. */
  readonly installedAt: string | undefined;
  readonly isAppliedOnServer: boolean;
}

export function releaseObjectOf(manifest: RawObject, fallbackNamespace: string): ReleaseObject {
  const text = (field: string) => String(valueAt(manifest, ['metadata', field]) ?? '');
  const ref = { kind: kindOf(manifest), namespace: text('namespace') || fallbackNamespace, name: text('name') };
  return { ref, manifest };
}

export const keyOf = (ref: Ref): string => `${ref.namespace} ${argumentOf(ref)}`;

export const objectsByKey = ({ objects }: ReleaseRecord): Map<string, ReleaseObject> =>
  new Map(objects.map((object) => [keyOf(object.ref), object]));

/** The hooks that Helm runs when it goes back to this revision. */
export const rollbackHooksOf = ({ hooks }: ReleaseRecord): ReleaseObject[] =>
  hooks.filter(({ events }) => events.some((event) => event.endsWith('-rollback')));

export const hasRollout = ({ ref, manifest }: ReleaseObject): boolean =>
  WAIT_KINDS.some((kind) => kind === ref.kind) || customWorkloadIn(manifest, '').length > 0;

export const lookUp = ({ ref }: Pick<ReleaseObject, 'ref'>, snapshot: Snapshot) =>
  snapshot.get(ref.kind, ref.namespace, ref.name);

export const liveObjectOf = (object: Pick<ReleaseObject, 'ref'>, snapshot: Snapshot): AnyObject | undefined =>
  valueIn(lookUp(object, snapshot));

/** The workloads of a revision that exist. */
export const liveWorkloadsOf = ({ objects }: ReleaseRecord, snapshot: Snapshot): Workload[] =>
  objects.filter(hasRollout).flatMap((object) => (liveObjectOf(object, snapshot) as Workload | undefined) ?? []);

export function statedTemplateOf(object: ReleaseObject | undefined): Record<string, unknown> | undefined {
  const template = valueAt(object?.manifest, ['spec', 'template']);
  return isRecord(template) ? template : undefined;
}

/** A failed rollback marks the revision before it `superseded`, even one that had failed or never ended. */
const DID_NOT_FINISH = /^(?:(?:Upgrade|Release|Rollback) ".*?" failed|Preparing upgrade|Initial install underway)/;

export const wasReallyDeployed = ({ status, description }: ReleaseRecord): boolean =>
  (status === 'deployed' || status === 'superseded') && !DID_NOT_FINISH.test(description);

/** Such as one from before `helm uninstall --keep-history`. Helm 3 and 4 may spell the same time differently. */
export const isOfOtherInstall = (record: ReleaseRecord, latest: ReleaseRecord): boolean =>
  Math.abs(Date.parse(record.installedAt ?? '') - Date.parse(latest.installedAt ?? '')) > 0;

/** The revision that this one went back to, if it is a rollback that has not failed. */
export function rolledBackTo({ description }: ReleaseRecord): number | undefined {
  const [, number] = /^Rollback to (\d+)$/.exec(description) ?? [];
  return number === undefined ? undefined : Number(number);
}

/** A rollback whose `--wait` fails is described like a failed install. An upgrade's failure begins with `Upgrade`. */
export const isFailedRollback = ({ number, description }: ReleaseRecord): boolean =>
  number > 1 && /^(?:Rollback|Release) ".*?" failed/.test(description);

/** Helm writes no object of a revision until its pre-upgrade hooks have succeeded. */
export const wasNeverApplied = ({ description }: ReleaseRecord): boolean =>
  /^Upgrade "[^"]*" failed: pre-upgrade hooks failed/.test(description);
