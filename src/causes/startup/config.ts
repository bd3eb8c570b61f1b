// ConfigMaps, Secrets and keys that a pod needs and that are not there.

import { uniqueBy } from '../../base/collections.ts';
import { listOf, nearest } from '../../base/words.ts';
import type { Pod, PodSpec } from '../../kube/api.ts';
import { keysOf } from '../../kube/config-edits.ts';
import { configUsesOf } from '../../kube/config-uses.ts';
import { createdAt, namespaceOf } from '../../kube/objects.ts';
import { eventsOf } from '../../snapshot/events.ts';
import { isPending, type Snapshot } from '../../snapshot/snapshot.ts';
import { isBeingSetUp, perContainer } from '../common/container-rules.ts';
import type { Evidence, Fix } from '../finding.ts';
import { containerFix } from '../fixes.ts';
import { LIMITS, outlasted } from '../limits.ts';
import { eventEvidence, evidenceOf, type PodRule, type RuleContext, type RuleFinding } from '../rule.ts';
import { isFromStorageDriver } from '../storage/messages.ts';
import { type MissingConfig, missingConfigIn, missingVolumeKeyIn } from './messages.ts';

interface RequiredConfig extends MissingConfig {
  readonly volume?: string;
  readonly container?: string;
  readonly variable?: string;
}

/** All that must exist for the pod to start. */
const needsOf = (spec: PodSpec): RequiredConfig[] =>
  uniqueBy(
    configUsesOf(spec).filter(({ container, optional }) => container && !optional),
    ({ kind, name, key, volume, container, variable }) => [kind, name, key, volume ?? container, variable].join('/'),
  );

function stateOf(
  { kind, name, key }: RequiredConfig,
  namespace: string,
  snapshot: Snapshot,
): 'met' | 'no-object' | 'no-key' | 'unread' {
  const lookup = snapshot.get(kind, namespace, name);
  if (lookup.state !== 'found') return lookup.state === 'absent' ? 'no-object' : 'unread';
  return key === undefined || keysOf(lookup.value).includes(key) ? 'met' : 'no-key';
}

function noObject(
  { kind, name }: RequiredConfig,
  namespace: string,
  snapshot: Snapshot,
  evidence: Evidence[],
): RuleFinding {
  const near = nearest(name, snapshot.names(kind, namespace));
  return {
    id: 'config-missing',
    culprit: { kind, namespace, name },
    summary: `${kind} ${name} does not exist in namespace ${namespace}${near ? ` (there is a ${near})` : ''}`,
    evidence,
    fixes: [{ description: `Create ${kind} ${name}, or correct its name in the pod template` }],
  };
}

function noKey(
  need: RequiredConfig,
  namespace: string,
  snapshot: Snapshot,
  evidence: Evidence[],
  context?: RuleContext,
): RuleFinding {
  const { kind, name, key = '', container, variable } = need;
  const lookup = snapshot.get(kind, namespace, name);
  const keys = lookup.state === 'found' ? keysOf(lookup.value) : undefined;
  const near = keys && nearest(key, keys);
  const shown = keys && listOf(near ? [near, ...keys.filter((other) => other !== near)] : keys, 6);
  const fixes: Fix[] = [{ description: `Add the key ${key} to ${kind} ${name}, or correct it in the pod template` }];
  if (near && container && variable && context) {
    const valueFrom = { [kind === 'Secret' ? 'secretKeyRef' : 'configMapKeyRef']: { name, key: near } };
    fixes.unshift(
      containerFix(`Use the key ${near}`, context.rollout, container, { env: [{ name: variable, valueFrom }] }),
    );
  }
  const has = keys ? ` (it has: ${shown || 'no keys'})` : '';
  return {
    id: 'config-missing',
    culprit: { kind, namespace, name },
    summary: `${kind} ${name} has no key ${key}${has}`,
    evidence,
    fixes,
  };
}

function unmet(
  needs: readonly RequiredConfig[],
  namespace: string,
  snapshot: Snapshot,
  context?: RuleContext,
): RuleFinding[] {
  const findings = needs.flatMap((need) => {
    const state = stateOf(need, namespace, snapshot);
    const evidence = [
      {
        object: `${need.kind}/${need.name}`,
        text:
          state === 'no-key'
            ? `${need.kind} ${need.name} has no key ${need.key}`
            : `${need.kind} ${need.name} not found`,
      },
    ];
    if (state === 'no-object') return noObject(need, namespace, snapshot, evidence);
    return state === 'no-key' ? noKey(need, namespace, snapshot, evidence, context) : [];
  });
  return uniqueBy(findings, ({ summary }) => summary);
}

/** What a pod with this spec would lack, from the objects alone. */
export const missingConfig = (spec: PodSpec, namespace: string, snapshot: Snapshot): RuleFinding[] =>
  unmet(needsOf(spec), namespace, snapshot);

/** For a `subPath` that names no key the kubelet mounts an empty folder, which cannot cover a file. */
export function missingSubPathKey(
  mount: { name: string; subPath?: string },
  pod: Pod,
  context: RuleContext,
  evidence: Evidence[],
): RuleFinding | undefined {
  const whole = needsOf(pod.spec).filter(({ volume }) => volume === mount.name);
  const need = whole.length === 1 && whole[0] && whole[0].key === undefined && { ...whole[0], key: mount.subPath };
  return need && stateOf(need, namespaceOf(pod), context.snapshot) === 'no-key'
    ? noKey(need, namespaceOf(pod), context.snapshot, evidence)
    : undefined;
}

/** Checks the kubelet's report against the object, because the kubelet can take two minutes to retry after a fix. */
function reported(reportedMissing: MissingConfig, pod: Pod, context: RuleContext, evidence: Evidence[]): RuleFinding {
  const [namespace, { snapshot }] = [namespaceOf(pod), context];
  const same = needsOf(pod.spec).filter(
    ({ kind, name }) => kind === reportedMissing.kind && name === reportedMissing.name,
  );
  const need =
    same.find(({ key }) => reportedMissing.key === undefined || key === reportedMissing.key) ?? reportedMissing;
  const state = stateOf(need, namespace, snapshot);
  if (state === 'met') {
    const summary = `${reportedMissing.kind} ${reportedMissing.name} has been corrected, and the kubelet has not yet retried`;
    return { id: 'config-missing', severity: 'routine', summary, evidence };
  }
  const keyMissing = state === 'no-key' || (state === 'unread' && reportedMissing.key !== undefined);
  return keyMissing
    ? noKey(need, namespace, snapshot, evidence, context)
    : noObject(need, namespace, snapshot, evidence);
}

const missingInEnv = perContainer((pod, { status }, context) => {
  const { reason, message = '' } = status?.state?.waiting ?? {};
  const reportedMissing = reason === 'CreateContainerConfigError' ? missingConfigIn(message) : undefined;
  return reportedMissing && reported(reportedMissing, pod, context, [evidenceOf(pod, message)]);
});

const missingInVolume: PodRule = (pod, context) => {
  if (!isBeingSetUp(pod)) return undefined;
  const needs = needsOf(pod.spec).filter(({ volume }) => volume);
  const events = eventsOf(context.snapshot, pod);
  // Once a container has an event, every volume was mounted.
  if (needs.length === 0 || events.some(({ involvedObject }) => involvedObject.fieldPath)) return undefined;

  const reportedMissing = events.flatMap((event) => {
    const message = event.reason === 'FailedMount' ? (event.message ?? '') : '';
    if (isFromStorageDriver(message)) return [];
    const lacking = missingVolumeKeyIn(message);
    const need =
      missingConfigIn(message) ?? needs.find(({ volume, key }) => volume === lacking?.volume && key === lacking?.key);
    return need && need.name !== 'kube-root-ca.crt' ? reported(need, pod, context, [eventEvidence(pod, event)]) : [];
  });
  const awaited = events.length > 0 && !outlasted(context, createdAt(pod), LIMITS.silenceMs);
  if (reportedMissing.length > 0 || awaited || isPending(context.snapshot.events(pod))) return reportedMissing;
  // If no event names it, a Secret is read only once the pod is clearly waiting for its volumes.
  const stuck = outlasted(context, createdAt(pod), LIMITS.mountMs);
  return unmet(
    needs.filter(({ kind }) => stuck || kind === 'ConfigMap'),
    namespaceOf(pod),
    context.snapshot,
    context,
  );
};

export const CONFIG_RULES: readonly PodRule[] = [missingInEnv, missingInVolume];
