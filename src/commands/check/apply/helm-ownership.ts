// Helm refuses an upgrade that would take over an existing object from outside the release.

import { isHook } from '../../../input/hooks.ts';
import { HELM_RELEASE_NAME } from '../../../kube/annotations.ts';
import { valueIn } from '../../../snapshot/snapshot.ts';
import type { PlannedApply } from './plan.ts';
import { annotationsOf, labelsOf } from './written.ts';

const releaseNameOf = ({ stored }: PlannedApply): string | undefined =>
  annotationsOf(valueIn(stored))[HELM_RELEASE_NAME];

/**
 * Marks the objects that exist outside any release, although their manifests name one that Helm itself upgrades. Flux's
 * Helm controller takes such objects over, and Helm installs a chart's `crds` folder outside the release.
 */
export function withHelmOwnership(plans: readonly PlannedApply[]): PlannedApply[] {
  const byHelm = plans.filter(({ method }) => method.tool === 'Helm' && method.fieldManager !== 'helm-controller');
  const releases = new Set(byHelm.flatMap((plan) => releaseNameOf(plan) ?? []));
  return plans.map((plan) => {
    const { body, stored } = plan;
    const { 'app.kubernetes.io/instance': release = '', 'app.kubernetes.io/managed-by': tool } = labelsOf(body);
    const isOfRelease =
      tool === 'Helm' && releases.has(release) && !isHook(body) && body.kind !== 'CustomResourceDefinition';
    return isOfRelease && stored.state === 'found' && !releaseNameOf(plan)
      ? { ...plan, outsideRelease: release }
      : plan;
  });
}
