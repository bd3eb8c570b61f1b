// Risks that a Service would reach no pod, or no port, after the apply.
import { groupBy, memoized, unique } from '../../../base/collections.ts';
import {
  nearMissesOf,
  nearMissText,
  podLabelsOf,
  podMakersIn,
  podsLabelled,
  selectedBy,
} from '../../../causes/common/selected.ts';
import { portFindings } from '../../../causes/traffic/ports.ts';
import { isSetAtRunTime, type Service, selectorOf } from '../../../causes/traffic/selector.ts';
import type { Manifests } from '../../../input/manifest-objects.ts';
import type { Labels, Workload } from '../../../kube/api.ts';
import { argumentOf, namespaceOf, refOf } from '../../../kube/objects.ts';
import { groupOf } from '../../../kube/resources.ts';
import { selectorText } from '../../../kube/selector.ts';
import { itemsIn, type Snapshot, valueIn } from '../../../snapshot/snapshot.ts';
import { adapterOf } from '../../../workloads/index.ts';
import { roleRulesIn } from '../apply/role-rules.ts';
import { servicesSelecting } from './indexes.ts';
import type { LocatedRisk, WorkloadChange } from './rule.ts';

/** Kinds of these groups, and of those that end in `k8s.io`, start no pods. */
const STARTS_NO_PODS =
  /^[a-z]*$|k8s\.io$|cert-manager\.io$|istio\.io$|external-secrets\.io$|^(?:bitnami\.com|traefik\.io)$/;

/** Whether an operator or a controller of the input may start pods that no template shows. */
const mayStartOtherPods = memoized(({ written }: Manifests): boolean => {
  const isForOperator = ({ apiVersion = '', kind }: Manifests['written'][number]) =>
    !STARTS_NO_PODS.test(groupOf(apiVersion)) && !/(?:Monitor|Rule|Policy|Route|Config)$/.test(kind);
  const createsPods = roleRulesIn(written).some(
    ({ verbs, resources }) =>
      verbs.some((verb) => verb === 'create' || verb === '*') &&
      resources.some((resource) => /^(?:\*|pods|deployments|statefulsets|daemonsets|replicasets|jobs)$/.test(resource)),
  );
  return createsPods || written.some(isForOperator);
});

interface Namespace {
  readonly name: string;
  readonly changes: readonly WorkloadChange[];
  /** Those of the input, as they would be after the apply. */
  readonly workloads: readonly Workload[];
  readonly changeOf: (workload: Workload) => WorkloadChange | undefined;
  readonly snapshot: Snapshot;
}

/** Pods of an operator have no template that shows their labels. Those of the input's workloads are about to go. */
function hasOtherPods(matchLabels: Labels, { name, changes, snapshot }: Namespace): boolean {
  const pods = valueIn(snapshot.list('Pod', name, { labels: { matchLabels } }));
  const replaced = replacedPodsOf(changes);
  return !pods || podsLabelled(matchLabels, pods).some(({ metadata }) => !replaced.has(metadata.uid));
}

const replacedPodsOf = memoized(
  (changes: readonly WorkloadChange[]) =>
    new Set(changes.flatMap(({ rollout }) => rollout.pods.map(({ metadata }) => metadata.uid))),
);

const workloadsIn = memoized((changes: readonly WorkloadChange[]) => changes.map(({ rollout }) => rollout.workload));

function selectsNothing(
  service: Service,
  selector: Labels,
  lost: WorkloadChange | undefined,
  namespace: Namespace,
  manifests: Manifests,
): LocatedRisk | undefined {
  const { name } = service.metadata;
  const [near] = nearMissesOf(selector, workloadsIn(lost ? [lost] : namespace.changes), name);
  const isMeantForInput = lost !== undefined || near?.workload.metadata.name === name;
  if ((!isMeantForInput && mayStartOtherPods(manifests)) || hasOtherPods(selector, namespace)) return undefined;

  const workload = lost?.rollout.workload ?? near?.workload;
  const difference = near ? `; those of ${argumentOf(refOf(near.workload))} would ${nearMissText(near)}` : '';
  return {
    at: refOf(workload ?? service),
    id: 'service-selects-nothing',
    culprit: workload && refOf(service),
    summary: `Service ${name} selects ${selectorText({ matchLabels: selector })}, which no pod would have${lost ? ' any more' : ''}${difference}`,
    advice: "Make the Service's selector agree with the labels of the pods that it is for",
  };
}

function namesMissingPort(
  service: Service,
  selected: readonly Workload[],
  { name, snapshot, changeOf }: Namespace,
): LocatedRisk[] {
  // The clients of a headless Service choose the port themselves.
  if (service.spec?.clusterIP === 'None') return [];
  const pods = selected.map((workload) => changeOf(workload)?.pod ?? adapterOf(workload).samplePod());
  const ports = service.spec?.ports ?? [];
  const mismatched = ports.filter((port) => portFindings(service, pods, [port]).length > 0);
  // A program may listen on a number that it does not declare, so one such port among good ones is probably meant.
  const reported = mismatched.filter(
    ({ targetPort }) => typeof targetPort === 'string' || mismatched.length === ports.length,
  );
  const workload = selected.find(changeOf);
  return portFindings(service, pods, reported, itemsIn(snapshot.list('Service', name))).map(({ summary }) => ({
    at: refOf(workload ?? service),
    id: 'service-port-mismatch',
    culprit: workload && refOf(service),
    summary,
    advice: "Make the Service's targetPort agree with the container's ports",
  }));
}

/** Every workload of the namespace after the apply. Undefined if some kind cannot be listed. */
const allWorkloadsOf = memoized(({ name, snapshot, workloads, changeOf }: Namespace): Workload[] | undefined => {
  const present = podMakersIn(name, snapshot);
  return present && [...workloads, ...present.filter((workload) => !changeOf(workload))];
});

/** `lost` is a workload of the input that the Service selects today. */
function risksOfService(
  service: Service,
  lost: WorkloadChange | undefined,
  namespace: Namespace,
  manifests: Manifests,
): LocatedRisk[] {
  const selector = selectorOf(service);
  if (!selector) return [];
  // Most Services are sound by the input alone, and then the namespace's other workloads are not read.
  const ofInput = selectedBy({ matchLabels: selector }, namespace.workloads);
  if (ofInput.length > 0 && namesMissingPort(service, ofInput, namespace).length === 0) return [];
  const workloads = allWorkloadsOf(namespace);
  if (!workloads) return [];

  const selected = selectedBy({ matchLabels: selector }, workloads);
  if (selected.length > 0) return namesMissingPort(service, selected, namespace);
  // A controller or the program itself adds some labels, so only the others can be compared with a template.
  const fixed = Object.entries(selector).filter(([key]) => !isSetAtRunTime(key));
  const maySelectLater =
    fixed.length < Object.keys(selector).length &&
    selectedBy({ matchLabels: Object.fromEntries(fixed) }, workloads).length > 0;
  return maySelectLater && !lost ? [] : [selectsNothing(service, selector, lost, namespace, manifests) ?? []].flat();
}

function risksIn(namespace: Namespace, stated: readonly Service[], manifests: Manifests): LocatedRisk[] {
  const all = itemsIn(namespace.snapshot.list('Service', namespace.name));
  const statedNames = new Set(stated.map(({ metadata }) => metadata.name));
  const selectedBefore = new Map(
    namespace.changes.flatMap((change) =>
      change.live ? servicesSelecting(all, podLabelsOf(change.live)).map((service) => [service, change] as const) : [],
    ),
  );
  const selectingNow = namespace.changes.flatMap(({ rollout }) =>
    servicesSelecting(all, podLabelsOf(rollout.workload)),
  );
  const concerned = unique([
    ...all.filter(({ metadata }) => statedNames.has(metadata.name)),
    ...selectedBefore.keys(),
    ...selectingNow,
  ]);

  return concerned.flatMap((service) => risksOfService(service, selectedBefore.get(service), namespace, manifests));
}

/** Only in namespaces where the input has workloads: a chart may add a Service for another's pods in `kube-system`. */
export function serviceRisks(all: readonly WorkloadChange[], manifests: Manifests, snapshot: Snapshot): LocatedRisk[] {
  const stated = groupBy(
    manifests.objects.filter((object) => object.kind === 'Service'),
    namespaceOf,
  );
  return [...groupBy(all, ({ rollout }) => namespaceOf(rollout.workload))].flatMap(([name, changes]) => {
    const keyOf = (workload: Workload) => argumentOf(refOf(workload));
    const byKey = new Map(changes.map((change) => [keyOf(change.rollout.workload), change]));
    const changeOf = (workload: Workload) => byKey.get(keyOf(workload));
    const workloads = changes.map(({ rollout }) => rollout.workload);
    return risksIn({ name, changes, workloads, changeOf, snapshot }, stated.get(name) ?? [], manifests);
  });
}
