// A Helm rollback also puts `replicas` back, over any scaling since. Claims may be deleted with the pods.

import { valueAt } from '../../base/collections.ts';
import { plural } from '../../base/words.ts';
import type { Workload } from '../../kube/api.ts';
import { argumentOf, refOf } from '../../kube/objects.ts';
import type { Check } from '../../plan/guard-result.ts';
import { refuse, warn } from '../../plan/guards.ts';
import { asTarget } from '../../workloads/helm.ts';
import { rolloutOf } from '../../workloads/index.ts';
import { membersOf } from '../../workloads/stateful-set.ts';
import { isMemberReady } from '../engine/availability.ts';
import { canStoreState } from '../state/state.ts';
import { isOperatorsResource } from './operator-resources.ts';
import { keyOf, objectsByKey } from './record.ts';
import type { Rollback } from './rollback.ts';

const RETENTION = 'persistentVolumeClaimRetentionPolicy';

/** A custom workload may state a StatefulSet's policy, as OpenKruise's does. Without one, its claims are not safe. */
function lossOfClaims(workload: Workload, whenScaled: unknown): string | undefined {
  const hasClaims = ['volumeClaimTemplates', 'storage'].some(
    (field) => Object.keys(valueAt(workload, ['spec', field]) ?? {}).length > 0,
  );
  if (!hasClaims) return undefined;
  const hasPolicy = canStoreState(workload) || valueAt(workload, ['spec', RETENTION]) !== undefined;
  if (!hasPolicy) return 'its controller may delete their claims too';
  return whenScaled === 'Delete' ? 'their claims would be deleted too, as its whenScaled policy is Delete' : undefined;
}

export function scaleDownChecks({ release, workloads, from, to, snapshot, isUnattended }: Rollback): Check[] {
  const [present, wanted] = [objectsByKey(from), objectsByKey(to)];
  return workloads.flatMap((workload) => {
    const key = keyOf(refOf(workload));
    const target = wanted.get(key);
    if (!target || isOperatorsResource(target)) return [];

    /** A field that only the latest revision states goes back to its default. One that neither states stays. */
    function fieldOf(path: readonly string[], byDefault: number | string) {
      const [live, before, after] = [workload, present.get(key)?.manifest, target?.manifest].map((object) =>
        valueAt(object, ['spec', ...path]),
      );
      return { now: live ?? byDefault, next: after ?? (before == null ? live : undefined) ?? byDefault };
    }
    const [replicas, start] = [fieldOf(['replicas'], 1), fieldOf(['ordinals', 'start'], 0)];
    const [count, nextCount] = [Number(replicas.now), Number(replicas.next)];
    const shift = Number(start.next) - Number(start.now);
    const removed = count - Math.max(0, Math.min(count, shift + nextCount) - Math.max(0, shift));
    if (!(removed > 0)) return [];

    const name = argumentOf(refOf(workload));
    const summary = `Helm would remove ${removed} of the ${plural(count, 'pod')} of ${name}`;
    const whenScaled = fieldOf([RETENTION, 'whenScaled'], 'Retain').next;
    const loss = lossOfClaims(workload, whenScaled);
    if (loss) {
      return refuse('data', `${summary}, and ${loss}`, {
        description:
          'Run helm upgrade with the earlier chart and the present replicas, or scale it down yourself first',
      });
    }
    // A member that is ready may have joined a quorum, which still counts it once it is gone.
    const removesMember =
      isUnattended &&
      canStoreState(workload) &&
      membersOf(rolloutOf(workload, snapshot)).some(
        (member) => isMemberReady(member) && (member.index < shift || member.index >= shift + nextCount),
      );
    const text = `${summary}, as revision ${to.number} does not have them`;
    if (!removesMember) return warn('replicas', text);
    return refuse('replicas', text, {
      description: 'Once the other members can do without them, roll the release back',
      intent: { action: 'undo', object: asTarget(release) },
    });
  });
}
