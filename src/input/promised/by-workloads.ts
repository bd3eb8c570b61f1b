// Finds the Secrets and ConfigMaps that a hook or an operator in the input will make for the other workloads.

import { groupBy, unique, uniqueBy } from '../../base/collections.ts';
import type { ApiObject, Workload } from '../../kube/api.ts';
import { keysOf } from '../../kube/config-edits.ts';
import { type ConfigName, type ConfigUse, configUsesOf } from '../../kube/config-uses.ts';
import { keyOfRef, namespaceOf, refOf } from '../../kube/objects.ts';
import { containerSpecsOf } from '../../kube/pods.ts';
import { isWorkload, RESOURCES } from '../../kube/resources.ts';
import { adapterOf } from '../../workloads/index.ts';
import { isHook } from '../hooks.ts';
import type { RawObject } from '../objects.ts';
import { type Permission, permissionsIn } from './permissions.ts';
import type { Promised } from './promised.ts';

/** A Secret or ConfigMap that a workload requires, and that the input does not hold with every key. */
interface Need extends ConfigName {
  readonly namespace: string;
  readonly neededBy: Workload;
}

interface Candidate {
  readonly workload: Workload;
  /** Undefined if its account is set up outside the input. */
  readonly permissions?: readonly Permission[];
  /** The names in its command lines, variables, scripts, roles and optional volumes. */
  readonly names: ReadonlySet<string>;
}

type Find = (kind: string, namespace: string, name: string) => ApiObject | undefined;

const podSpecOf = (workload: Workload) => adapterOf(workload).template.spec;
const idOf = ({ kind, namespace, name }: Omit<Need, 'neededBy'>): string => `${kind}/${namespace}/${name}`;
const isRequired = ({ container, optional }: ConfigUse): boolean => container !== undefined && !optional;

function needsOf(workload: Workload, find: Find): Need[] {
  const namespace = namespaceOf(workload);
  const isInInput = ({ kind, name, key }: ConfigUse) => {
    const object = find(kind, namespace, name);
    if (object?.kind !== 'Secret' && object?.kind !== 'ConfigMap') return false;
    return key === undefined || keysOf(object).includes(key);
  };
  return configUsesOf(podSpecOf(workload))
    .filter((use) => isRequired(use) && !isInInput(use))
    .map(({ kind, name }) => ({ kind, namespace, name, neededBy: workload }));
}

/** A CronJob may not run for days, and a workload that is scaled to zero or suspended does not run at all. */
function runsAtOnce(workload: Workload): boolean {
  const { replicas, suspend } = workload.spec as { replicas?: number; suspend?: boolean };
  return adapterOf(workload).runs !== 'on-schedule' && replicas !== 0 && !suspend;
}

function candidateOf(workload: Workload, find: Find, permissionsOf: ReturnType<typeof permissionsIn>): Candidate {
  const [spec, namespace] = [podSpecOf(workload), namespaceOf(workload)];
  const account = spec.serviceAccountName || spec.serviceAccount || 'default';
  const permissions = permissionsOf(namespace, account) ?? (find('ServiceAccount', namespace, account) && []);
  const uses = configUsesOf(spec);
  const scripts = unique(uses.map(({ kind, name }) => find(kind, namespace, name))).flatMap((object) =>
    object?.kind === 'ConfigMap' ? Object.values(object.data ?? {}) : [],
  );
  const commands = containerSpecsOf(spec).flatMap(({ command = [], args = [], env = [] }) =>
    [command, args, env.map(({ value = '' }) => value)].flat(),
  );
  const names = new Set([
    ...[...commands, ...scripts].flatMap((text) => String(text).split(/[^\w.-]+/)),
    ...(permissions ?? []).flatMap(({ resourceNames }) => resourceNames),
    // An operator that issues its own certificate mounts it as optional, so that it can start without it.
    ...uses.filter(({ optional, volume }) => optional && volume).map(({ name }) => name),
  ]);
  return { workload, permissions, names };
}

const allows = ({ permissions = [] }: Candidate, verbs: readonly string[], { kind, namespace, name }: Need): boolean =>
  permissions.some(
    (permission) =>
      (permission.namespace ?? namespace) === namespace &&
      permission.resources.some((resource) => resource === '*' || resource === RESOURCES[kind].plural) &&
      permission.verbs.some((verb) => verb === '*' || verbs.includes(verb)) &&
      (permission.resourceNames.length === 0 || permission.resourceNames.includes(name)),
  );

/** A variable is read only when its container starts, so an init container can make the object for a later one. */
function startsWithout({ workload }: Candidate, { kind, namespace, name }: Need): boolean {
  if (namespaceOf(workload) !== namespace) return true;
  const spec = podSpecOf(workload);
  const first = spec.initContainers?.[0]?.name;
  return configUsesOf(spec)
    .filter((use) => isRequired(use) && use.kind === kind && use.name === name)
    .every(({ volume, container }) => !volume && first !== undefined && container !== first);
}

function promiseOf(candidate: Candidate, need: Need, isInInput: boolean): Promised[] {
  const { workload: maker, permissions } = candidate;
  const updates = allows(candidate, ['update', 'patch'], need);
  const mayCreate = permissions ? allows(candidate, ['create'], need) : isHook(maker);
  if (!(isInInput ? updates : mayCreate) || !startsWithout(candidate, need)) return [];
  return [{ kind: need.kind, namespace: need.namespace, name: need.name, maker, updates }];
}

/** The subcharts of one release have nothing to do with each other's hooks. */
function isOfSameChart(one: Workload, other: Workload): boolean {
  const charts = [one, other].flatMap(({ metadata }) => metadata.labels?.['helm.sh/chart'] ?? []);
  return unique(charts).length <= 1;
}

/** A role that allows everything says nothing of what its holder is for. */
const isMeantToCreate = ({ permissions = [] }: Candidate, { kind }: Need): boolean =>
  permissions.some(({ resources, verbs }) => resources.includes(RESOURCES[kind].plural) && verbs.includes('create'));

/**
 * A workload makes an object if it names it, may write it, and can start without it. Some programs have the names
 * built in, so a hook that is given the right to create such objects, and names none, is assumed to make the rest.
 */
export function promisedByWorkloads(
  objects: readonly ApiObject[],
  written: readonly RawObject[],
  fallbackNamespace: string,
): Promised[] {
  const byId = new Map(objects.map((one) => [keyOfRef(refOf(one)), one]));
  const find: Find = (kind, namespace, name) => byId.get(keyOfRef({ kind, namespace, name }));
  const workloads = objects.filter(isWorkload);
  const needs = workloads.flatMap((workload) => needsOf(workload, find));
  if (needs.length === 0) return [];

  const permissionsOf = permissionsIn(written, fallbackNamespace);
  const candidates = workloads.filter(runsAtOnce).map((workload) => candidateOf(workload, find, permissionsOf));
  const byName = groupBy(
    candidates.flatMap((candidate) => [...candidate.names].map((name) => ({ name, candidate }))),
    ({ name }) => name,
  );
  const named = uniqueBy(needs, idOf).flatMap((need) =>
    (byName.get(need.name) ?? []).flatMap(({ candidate }) => promiseOf(candidate, need, byId.has(idOf(need)))),
  );

  const [explained, makers] = [new Set(named.map(idOf)), new Set(named.map(({ maker }) => maker))];
  const silentHooks = candidates.filter(({ workload }) => isHook(workload) && !makers.has(workload));
  // Hooks often share an account: one that may create Secrets because another hook does is not a maker.
  const accountOf = (workload: Workload) => `${namespaceOf(workload)}/${podSpecOf(workload).serviceAccountName}`;
  const usedAccounts = new Set(workloads.filter((workload) => makers.has(workload)).map(accountOf));
  const possible = silentHooks.filter(
    ({ workload, permissions }) => permissions && !usedAccounts.has(accountOf(workload)),
  );
  const assumed = needs
    .filter((need) => !explained.has(idOf(need)) && !byId.has(idOf(need)))
    .flatMap((need) =>
      possible
        .filter((hook) => isMeantToCreate(hook, need) && isOfSameChart(hook.workload, need.neededBy))
        .flatMap((hook) => promiseOf(hook, need, false)),
    );
  return [...named, ...assumed.map((promise) => ({ ...promise, updates: false, assumed: true }))];
}
