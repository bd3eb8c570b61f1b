// A Helm release: the state of its latest revision, that revision's hooks, its workloads and its Services.

import { failedFinding, hookEventsOf, isHookOfLatest, pendingFinding } from '../../causes/releases/rules.ts';
import { isFault } from '../../causes/rule.ts';
import type { Workload } from '../../kube/api.ts';
import { argumentOf, controllerOf, refOf } from '../../kube/objects.ts';
import { WORKLOAD_KINDS } from '../../kube/resources.ts';
import { found, itemsIn, type Lookup, type Snapshot, valueIn } from '../../snapshot/snapshot.ts';
import { type ReleaseRef, releaseOf, releaseRefOf } from '../../workloads/helm.ts';
import { heldChangeOf } from '../diagnosis.ts';
import { judgeService } from './service.ts';
import {
  causesIn,
  contextWithoutWorkload,
  diagnoseEach,
  hasProblem,
  type Judgement,
  ownFindings,
  type Subject,
  subjectOf,
  verdictOf,
  workloadPart,
} from './subject.ts';
import { brokenService } from './survey.ts';

/** A Deployment copies its annotations to its ReplicaSets, so what has a controller is left out. */
const topLevelIn = (namespace: string, snapshot: Snapshot): Workload[] =>
  WORKLOAD_KINDS.flatMap((kind) => itemsIn<Workload>(snapshot.list(kind, namespace))).filter(
    (one) => !controllerOf(one),
  );

const installedBy = ({ name }: ReleaseRef, all: readonly Workload[]): Workload[] =>
  all.filter((one) => releaseRefOf(one)?.name === name && !hookEventsOf(one));

/** The workloads in the release's namespace that carry its annotations. */
export const installedIn = (ref: ReleaseRef, snapshot: Snapshot): Workload[] =>
  installedBy(ref, topLevelIn(ref.namespace, snapshot));

/** Those with a wrong selector or port. A Service that only lacks ready pods is explained by its workload. */
const brokenServicesOf = ({ name, namespace }: ReleaseRef, snapshot: Snapshot) =>
  itemsIn(snapshot.list('Service', namespace)).filter(
    (service) => releaseRefOf(service)?.name === name && brokenService(service, snapshot),
  );

function judgementOf(ref: ReleaseRef, snapshot: Snapshot): Judgement {
  const release = valueIn(releaseOf(ref, snapshot));
  const all = topLevelIn(ref.namespace, snapshot);
  const hooks = diagnoseEach(release ? all.filter((one) => isHookOfLatest(one, release)) : [], snapshot);
  const workloads = [...hooks, ...diagnoseEach(installedBy(ref, all), snapshot)];
  const pending = release && pendingFinding(release, contextWithoutWorkload(snapshot));
  const failed = release && failedFinding(release, hooks.find(hasProblem)?.rollout.workload);
  const services = brokenServicesOf(ref, snapshot);
  const ofServices = services.flatMap((service) => judgeService(service, snapshot).findings ?? []);
  const causes = [...causesIn(workloads, snapshot), ...ofServices.filter(({ workload }) => !workload)];
  const own = ownFindings([pending, failed], snapshot);

  const verdicts = [verdictOf([pending, failed]), ...workloads.map(({ verdict }) => verdict)];
  const holds = workloads.flatMap((one) => {
    const hold = heldChangeOf(one);
    return hold ? { ...hold, workload: one.rollout.workload } : [];
  });
  const settled = holds.length > 0 ? 'held' : 'healthy';
  const calm =
    !release || verdicts.includes('unknown') ? 'unknown' : verdicts.includes('progressing') ? 'progressing' : settled;
  return {
    verdict: services.length > 0 || verdicts.some((verdict) => hasProblem({ verdict })) ? 'degraded' : calm,
    // No fix to a workload can be released while the record is stuck.
    findings: pending && isFault(pending) ? [...own, ...causes, ...holds] : [...causes, ...own, ...holds],
    activity: release
      ? own.length > 0
        ? undefined
        : `Revision ${release.latest.number} is ${release.latest.status}`
      : "Helm's record of it was not found among the Secrets that can be read",
    workloads,
    parts: [
      ...workloads.map((diagnosis) => {
        const { cells, trouble } = workloadPart(diagnosis);
        const events = hookEventsOf(diagnosis.rollout.workload);
        return { cells: events ? [...cells.slice(0, 2), `${events} hook`] : cells, trouble };
      }),
      ...services.map((service) => ({ cells: [argumentOf(refOf(service)), 'degraded'], trouble: true })),
    ],
  };
}

/** Where Helm's records cannot be read, the release is still known by its workloads. */
export function judgeRelease(ref: ReleaseRef, shared: Snapshot): Lookup<Subject> {
  const records = releaseOf(ref, shared);
  const workloads = installedIn(ref, shared);
  if (records.state !== 'found' && workloads.length === 0) return records;
  return found(subjectOf({ kind: 'Release', ...ref }, shared, (snapshot) => judgementOf(ref, snapshot)));
}
