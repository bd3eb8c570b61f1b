// The causes about claims and volumes.
import type { Causes } from '../traits.ts';

export const storage = {
  'resize-unfinished': { stage: 'controller', causedBy: 'cluster' },
  'claim-missing': { stage: 'volume-binding', causedBy: 'claim' },
  'storage-class-missing': { stage: 'volume-binding', causedBy: 'claim' },
  'no-matching-volume': { stage: 'volume-binding', causedBy: 'claim' },
  'provisioning-failed': { stage: 'volume-binding', causedBy: 'claim' },
  'volume-node-conflict': { stage: 'volume-binding', causedBy: 'claim', outranksScaleUp: true },
  'volume-in-use': { stage: 'volume-attach', causedBy: 'cluster', passesByItself: true },
  'volume-attach-failed': {
    stage: 'volume-attach',
    causedBy: 'cluster',
    passesByItself: true,
    isFixedOutsideManifests: true,
  },
  'volume-mount-failed': { stage: 'volume-mount', causedBy: 'template' },
  'volume-permissions-slow': { stage: 'volume-mount', causedBy: 'template' },
  'claim-resize-unfinished': { stage: 'subject', causedBy: 'cluster' },
} satisfies Causes;
