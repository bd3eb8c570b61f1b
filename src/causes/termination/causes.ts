// The causes about pods that do not go away.
import type { Causes } from '../traits.ts';

export const termination = {
  'teardown-failed': { stage: 'termination', causedBy: 'cluster', isFixedOutsideManifests: true },
  'finalizer-blocked': { stage: 'termination', causedBy: 'cluster' },
  'termination-slow': { stage: 'termination', causedBy: 'template' },
} satisfies Causes;
