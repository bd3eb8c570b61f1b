// The causes about pods that get no node.
import type { Causes } from '../traits.ts';

export const scheduling = {
  'scheduling-gated': { stage: 'scheduling', causedBy: 'template', repeatsInNewPods: 'unless-surroundings-change' },
  'scheduler-missing': { stage: 'scheduling', causedBy: 'template', repeatsInNewPods: 'unless-surroundings-change' },
  'resource-claim-missing': {
    stage: 'scheduling',
    causedBy: 'template',
    repeatsInNewPods: 'unless-surroundings-change',
  },
  'node-selector-mismatch': { stage: 'scheduling', causedBy: 'template' },
  'node-affinity-mismatch': { stage: 'scheduling', causedBy: 'template' },
  'untolerated-taint': { stage: 'scheduling', causedBy: 'template' },
  'nodes-cordoned': { stage: 'scheduling', causedBy: 'cluster', isFixedOutsideManifests: true },
  'pod-affinity-unmet': { stage: 'scheduling', causedBy: 'template' },
  'pod-anti-affinity-conflict': { stage: 'scheduling', causedBy: 'template', aboutReplicaCount: true },
  'topology-spread-unmet': { stage: 'scheduling', causedBy: 'template', aboutReplicaCount: true },
  'host-port-conflict': { stage: 'scheduling', causedBy: 'template', aboutReplicaCount: true },
  'insufficient-resources': { stage: 'scheduling', causedBy: 'template', aboutReplicaCount: true },
  'scale-up-failed': { stage: 'scheduling', causedBy: 'cluster', aboutReplicaCount: true },
  'scale-up-pending': { stage: 'scheduling', causedBy: 'cluster', aboutReplicaCount: true },
  'kubelet-rejected': { stage: 'scheduling', causedBy: 'template' },
  'no-eligible-nodes': { stage: 'hold', causedBy: 'template' },
} satisfies Causes;
