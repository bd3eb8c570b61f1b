// The objects that new pods need, and that the release makes too late because of the order of its hooks.

import { groupBy, memoized, uniqueBy } from '../../../base/collections.ts';
import type { RuleContext, RuleFinding } from '../../../causes/rule.ts';
import { type HelmAction, isHook, isLater, type Stage, stageOf } from '../../../input/hooks.ts';
import type { Manifests } from '../../../input/manifest-objects.ts';
import { HELM_RELEASE_NAME } from '../../../kube/annotations.ts';
import type { AnyObject, Kind, PodSpec, Workload } from '../../../kube/api.ts';
import { configUsesOf } from '../../../kube/config-uses.ts';
import { keyOfRef, namespaceOf, refOf } from '../../../kube/objects.ts';
import { kindNameOf } from '../../../kube/resources.ts';
import { type Lookup, type Snapshot, valueIn } from '../../../snapshot/snapshot.ts';
import { fieldAt } from '../../../workloads/custom/fields.ts';
import { adapterOf } from '../../../workloads/index.ts';
import { type Manager, managerOf } from '../../../workloads/manager.ts';
import { runsOnce } from '../../../workloads/pods.ts';
import type { PlannedApply } from '../apply/plan.ts';
import type { Risk } from '../report.ts';
import { beforeApply } from './applied-snapshot.ts';
import { keptPromisesOf } from './promises.ts';

interface RequiredObject {
  readonly id: RuleFinding['id'];
  readonly kind: Kind;
  readonly name: string;
}

export const kindAndNameOf = (object: AnyObject): string => `${kindNameOf(object)} ${object.metadata.name}`;

const objectsByName = memoized(({ objects }: Manifests) => groupBy(objects, (object) => keyOfRef(refOf(object))));

/** Undefined if the workloads are there and Helm does not own them: Argo CD runs the hooks of both actions. */
function helmActionOf(lookups: readonly Lookup<AnyObject>[]): HelmAction | undefined {
  if (lookups.some((lookup) => valueIn(lookup)?.metadata.annotations?.[HELM_RELEASE_NAME])) return 'upgrade';
  return lookups.length > 0 && lookups.every(({ state }) => state === 'absent') ? 'install' : undefined;
}

function requiredBy(spec: PodSpec): RequiredObject[] {
  const config = configUsesOf(spec).filter(({ container, optional }) => container && !optional);
  const claims = (spec.volumes ?? []).flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? []);
  const accounts = spec.serviceAccountName && spec.serviceAccountName !== 'default' ? [spec.serviceAccountName] : [];
  const all: RequiredObject[] = [
    ...accounts.map((name) => ({ id: 'service-account-missing', kind: 'ServiceAccount', name }) as const),
    ...claims.map((name) => ({ id: 'claim-missing', kind: 'PersistentVolumeClaim', name }) as const),
    ...config.map(({ kind, name }) => ({ id: 'config-missing', kind, name }) as const),
  ];
  return uniqueBy(all, ({ kind, name }) => `${kind}/${name}`);
}

/** What the workloads in the cluster show of the release. It is read once for all that need it. */
const knownReleases = memoized((_: Snapshot['reads']) => new WeakMap<Manifests, Release>());

interface Release {
  readonly action: HelmAction | undefined;
  /** The Flux HelmRelease that installs it. */
  readonly flux: Manager | undefined;
}

function releaseIn(manifests: Manifests, live: Snapshot): Release {
  const known = knownReleases(live.reads).get(manifests);
  if (known) return known;
  const lookups = manifests.workloads
    .filter((workload) => !isHook(workload))
    .map(({ kind, metadata }) => live.get(kind, metadata.namespace, metadata.name));
  const managers = lookups.flatMap((lookup) => (lookup.state === 'found' ? (managerOf(lookup.value) ?? []) : []));
  const release = { action: helmActionOf(lookups), flux: managers.find(({ kind }) => kind === 'HelmRelease') };
  if (lookups.every(({ state }) => state !== 'unread')) knownReleases(live.reads).set(manifests, release);
  return release;
}

/** The tool that is known to wait for this workload before it runs Helm's later hooks. */
function waitingTool(plan: PlannedApply | undefined, { flux }: Release, { snapshot, rollout }: RuleContext) {
  if (plan?.method.tool === 'Argo CD') return 'Argo CD';
  // Helm 3 takes a Deployment for ready with as many pods down as its strategy allows.
  if (!flux?.name || (rollout.budget?.maxUnavailable ?? 0) >= rollout.desired) return undefined;
  const helmRelease = valueIn(snapshot.fork().get('HelmRelease.helm.toolkit.fluxcd.io', flux.namespace, flux.name));
  const switches = ['disableWait', ...(runsOnce(rollout.workload.kind) ? ['disableWaitForJobs'] : [])];
  const waits = helmRelease && !switches.some((name) => fieldAt(helmRelease, `spec.upgrade.${name}`));
  return waits ? flux.title : undefined;
}

/** `always` if the object cannot come in time, and `if-waited-for` if that depends on whether Helm waits. */
function latenessOf(
  source: Stage | undefined,
  user: Stage,
  workload: Workload,
): 'always' | 'if-waited-for' | undefined {
  if (!source) return 'always';
  // No tool waits for a CronJob's pods.
  if (!isLater(source, user) || adapterOf(workload).runs === 'on-schedule') return undefined;
  // Argo CD waits for every workload before it goes on. Helm always waits for a hook that ends, and for no other hook.
  if (source.byArgo || user.byArgo) return 'always';
  if (user.phase === 'main') return 'if-waited-for';
  return runsOnce(workload.kind) ? 'always' : undefined;
}

/** `source` is the object's own manifest, or what makes it. */
function tooLateFinding(
  { id, kind, name }: RequiredObject,
  source: AnyObject,
  action: HelmAction | undefined,
  { rollout: { workload } }: RuleContext,
): RuleFinding {
  const maker = source.kind === kind ? 'It' : `${kindAndNameOf(source)}, which makes it,`;
  const runs = stageOf(source, action) !== undefined;
  const when = runs
    ? `is applied only after ${kindAndNameOf(workload)} ${isHook(workload) ? 'has run, as that is an earlier hook' : 'is ready'}`
    : `is a hook that does not run on an ${action}`;
  const advice = runs
    ? `Make ${kindAndNameOf(source)} a hook that comes before ${kindAndNameOf(workload)}`
    : `Add pre-${action} to the hook events of ${kindAndNameOf(source)}`;
  return {
    id,
    culprit: refOf(source),
    summary: `${kind} ${name} would not exist in time. ${maker} ${when}`,
    evidence: [],
    fixes: [{ description: advice }],
  };
}

function hookAfterWait({ kind, name }: RequiredObject, source: AnyObject, workload: Workload): Risk {
  const maker = source.kind === kind ? 'is a hook that' : `is made by ${kindAndNameOf(source)}, a hook that`;
  const flags = adapterOf(workload).runs === 'to-completion' ? '--wait --wait-for-jobs' : '--wait';
  return {
    id: 'hook-after-wait',
    culprit: refOf(source),
    summary: `The pods need ${kind} ${name}, which ${maker} comes after the workloads. With ${flags}, Flux or Argo CD, the hook waits for the pods in turn, until the timeout`,
    fixes: [{ description: `Make ${kindAndNameOf(source)} a pre-install and pre-upgrade hook, or have Helm not wait` }],
  };
}

export function judgeHookOrder(
  plan: PlannedApply | undefined,
  manifests: Manifests,
  context: RuleContext,
): { findings: RuleFinding[]; risks: Risk[] } {
  const { snapshot, rollout } = context;
  const { workload, template } = rollout;
  const live = beforeApply(snapshot);
  const namespace = namespaceOf(workload);
  const [findings, risks]: [RuleFinding[], Risk[]] = [[], []];
  for (const required of requiredBy(template.spec)) {
    const ref = { kind: required.kind, namespace, name: required.name };
    const sources = [
      ...(objectsByName(manifests).get(keyOfRef(ref)) ?? []),
      ...keptPromisesOf(ref, manifests, live).map(({ maker }) => maker),
    ];
    const [first] = sources;
    if (!first || ![workload, ...sources].some(isHook)) continue;
    if (live.get(ref.kind, namespace, ref.name).state !== 'absent') continue;
    const release = releaseIn(manifests, live);
    const stage = stageOf(workload, release.action);
    const lateness = sources.map((source) => stage && latenessOf(stageOf(source, release.action), stage, workload));
    if (lateness.includes(undefined)) continue;

    const awaited = sources[lateness.indexOf('if-waited-for')];
    const tool = awaited && waitingTool(plan, release, context);
    const details = tool ? [`${tool} waits for the workloads before it runs that hook`] : undefined;
    if (awaited && !tool) risks.push(hookAfterWait(required, awaited, workload));
    else findings.push({ ...tooLateFinding(required, awaited ?? first, release.action, context), details });
  }
  return { findings, risks };
}
