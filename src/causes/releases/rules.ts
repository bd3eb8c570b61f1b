// A Helm release whose latest revision failed or never ended, and the hooks of that revision.

import { HOUR, MINUTE, SECOND } from '../../base/duration.ts';
import { HELM_RELEASE_NAME } from '../../kube/annotations.ts';
import type { Workload } from '../../kube/api.ts';
import { argumentOf, createdAt, namespaceOf, refOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import {
  isPendingRevision,
  type Release,
  type ReleaseRevision,
  releasesIn,
  wasDeployed,
} from '../../workloads/helm.ts';
import type { Fix } from '../finding.ts';
import { ageOf, severityAfter } from '../limits.ts';
import type { RuleContext, RuleFinding } from '../rule.ts';

/** Helm's default `--timeout`. Nothing in the cluster shows whether Helm still runs. */
const HELM_TIMEOUT_MS = 5 * MINUTE;

/** Helm's storage and the hook are written by separate requests, and their times are in whole seconds. */
const CLOCK_MARGIN_MS = 5 * SECOND;

/** Such as `pre-upgrade`. A chart's tests are hooks too, but take no part in a release. */
export function hookEventsOf({ metadata }: Workload): string | undefined {
  const events = metadata.annotations?.['helm.sh/hook'];
  return events && !events.startsWith('test') ? events : undefined;
}

const releaseNamedBy = ({ metadata: { labels = {}, annotations = {} } }: Workload): string | undefined =>
  annotations[HELM_RELEASE_NAME] ?? labels['app.kubernetes.io/instance'] ?? labels.release;

const mayHaveRunAt = (moment: number, { time }: ReleaseRevision): boolean =>
  time !== undefined && moment >= time - CLOCK_MARGIN_MS && moment < time + HOUR;

/**
 * Helm does not mark a hook with its release. Most charts label it; one with no such label counts if it was made while
 * the latest revision ran.
 */
export function isHookOfLatest(workload: Workload, { name, latest, revisions }: Release): boolean {
  if (!hookEventsOf(workload) || wasDeployed(latest)) return false;
  const owner = releaseNamedBy(workload);
  const made = createdAt(workload) ?? 0;
  if (owner) return owner === name && made >= (revisions[1]?.time ?? 0);
  return mayHaveRunAt(made, latest);
}

/** The first revision that Helm began after it made this hook, and deployed. Undefined if its release is not clear. */
export function deployedAfterHook(hook: Workload, snapshot: Snapshot) {
  const made = createdAt(hook);
  if (!hookEventsOf(hook) || made === undefined) return undefined;
  const owner = releaseNamedBy(hook);
  const candidates = releasesIn(namespaceOf(hook), snapshot).filter(({ name, revisions }) =>
    owner ? name === owner : revisions.some((revision) => !wasDeployed(revision) && mayHaveRunAt(made, revision)),
  );
  const [release, another] = candidates;
  const later = release?.revisions.findLast((revision) => wasDeployed(revision) && (revision.time ?? 0) > made);
  return release && later && !another ? { release: release.name, number: later.number } : undefined;
}

const refTo = ({ name, namespace }: Release) => ({ name, namespace });

const stated = ({ latest }: Release) => [
  { object: `Secret/${latest.secret}`, text: `revision ${latest.number}: ${latest.status}` },
];

function wayOutOfPending(release: Release): Fix {
  const { lastGood, latest, namespace } = release;
  const start = 'Once you are sure that no Helm command or pipeline still runs';
  if (lastGood) {
    return {
      description: `${start}, go back to revision ${lastGood.number}`,
      intent: { action: 'helm-rollback', release: refTo(release), revision: lastGood.number },
    };
  }
  // `helm uninstall` would do too, but it deletes the release's claims.
  return {
    description: `${start}, delete the record of revision ${latest.number} and run Helm again; its objects stay`,
    intent: { action: 'delete', object: { kind: 'Secret', namespace, name: latest.secret } },
  };
}

export function pendingFinding(release: Release, context: RuleContext): RuleFinding | undefined {
  const { name, namespace, latest } = release;
  if (!isPendingRevision(latest) && latest.status !== 'uninstalling') return undefined;
  const severity = severityAfter(context, latest.time, HELM_TIMEOUT_MS);
  const base = {
    id: 'release-stuck',
    culprit: { kind: 'Secret', namespace, name: latest.secret },
    evidence: stated(release),
  } as const;
  if (latest.status === 'uninstalling') {
    const fixes = [{ description: 'If no Helm command still runs, run helm uninstall again' }];
    return { ...base, severity: 'wait', summary: `Release ${name} is being uninstalled`, fixes };
  }
  return {
    ...base,
    severity,
    summary: `Revision ${latest.number} of release ${name} has been ${latest.status} for ${ageOf(context, latest.time)}`,
    details: [
      severity === 'wait'
        ? 'Helm may still be working on it'
        : 'Unless it has a long --timeout, Helm was stopped part-way',
      'Until that ends, every upgrade fails with "another operation is in progress"',
    ],
    fixes: [wayOutOfPending(release)],
    since: latest.time,
  };
}

export function failedFinding(release: Release, failedHook: Workload | undefined): RuleFinding | undefined {
  const { name, latest, lastGood } = release;
  if (latest.status !== 'failed') return undefined;
  const inHook = failedHook ? ` in its ${hookEventsOf(failedHook)} hook, ${argumentOf(refOf(failedHook))}` : '';
  const rollback: Fix[] = lastGood
    ? [
        {
          description: `Go back to revision ${lastGood.number}`,
          intent: { action: 'helm-rollback', release: refTo(release), revision: lastGood.number },
        },
      ]
    : [];
  return {
    id: 'release-failed',
    culprit: failedHook && refOf(failedHook),
    summary: `Revision ${latest.number} of release ${name} failed${inHook}`,
    evidence: stated(release),
    fixes: [
      { description: "Read Helm's own error", intent: { action: 'helm-history', release: refTo(release) } },
      ...rollback,
    ],
    since: latest.time,
  };
}
