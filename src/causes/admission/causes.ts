// The causes about pods that the API server refuses to create.
import type { Causes } from '../traits.ts';

export const admission = {
  'namespace-terminating': { stage: 'namespace', causedBy: 'cluster', isFixedOutsideManifests: true },
  'limit-range-violation': { stage: 'pod-creation', causedBy: 'template' },
  'pod-security-violation': { stage: 'pod-creation', causedBy: 'template' },
  'admission-denied': { stage: 'pod-creation', causedBy: 'template' },
  'webhook-unavailable': { stage: 'pod-creation', causedBy: 'cluster', isFixedOutsideManifests: true },
  'service-account-missing': { stage: 'pod-creation', causedBy: 'template' },
  'class-missing': { stage: 'pod-creation', causedBy: 'template' },
  'invalid-pod': { stage: 'pod-creation', causedBy: 'template' },
} satisfies Causes;
