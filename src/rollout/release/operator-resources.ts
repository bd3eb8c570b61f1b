// An operator acts on whatever a Helm rollback writes to its resource. A lower count may delete members with their disks.

import { isDeepStrictEqual } from 'node:util';
import { groupBy, isRecord, valueAt } from '../../base/collections.ts';
import { listOf } from '../../base/words.ts';
import { parseQuantity } from '../../kube/quantity.ts';
import { isCustomKind } from '../../kube/resources.ts';
import type { Check } from '../../plan/guard-result.ts';
import { refuse, warn } from '../../plan/guards.ts';
import { POD_MANAGERS } from '../../workloads/custom/kinds.ts';
import { namesOf } from './changes.ts';
import { mayHoldData } from './deleted-data.ts';
import { hasRollout, keyOf, liveObjectOf, objectsByKey, type ReleaseObject } from './record.ts';
import type { Rollback } from './rollback.ts';

/** Such as `size`, `numberOfInstances`, `shardsCount` and `replicasPerShard`. No schema says which field is the count. */
const AMOUNT = /(?:replicas?|instances|members|nodes|shards?|servers|brokers|partitions|count|size|storage)$/i;

/** A container's fields, and a program's own settings. Lowering one deletes nothing. */
const TUNING =
  /\.(?:containers|initContainers)\[|\.config\.|ephemeral-storage$|_(?:batch|buffer|cache|pool|queue|wal)_size$/;

/** These keep their data elsewhere. */
const STATELESS =
  /^(?:Kafka(?:Connect|MirrorMaker2)\.kafka\.strimzi\.io|Service\.serving\.knative\.dev|Canary\.flagger\.app)$/;

/** Leaves out a custom workload that is made like a built-in one, with `replicas` of one pod template. */
export function isOperatorsResource({ ref: { kind }, manifest }: ReleaseObject): boolean {
  if (!isCustomKind(kind) || !mayHoldData(kind) || POD_MANAGERS.has(kind) || STATELESS.test(kind)) return false;
  return !valueAt(manifest.spec, ['template', 'spec', 'containers']) || valueAt(manifest.spec, ['replicas']) == null;
}

const amountOf = (value: unknown): number | undefined =>
  typeof value === 'number' || typeof value === 'string' ? parseQuantity(String(value)) : undefined;

/** An item is found by its name or id, and otherwise by its place. */
function itemFinder(list: unknown): (item: unknown, index: number) => unknown {
  const items = Array.isArray(list) ? list : [];
  const idOf = (item: unknown) => valueAt(item, ['name']) ?? valueAt(item, ['id']);
  const byId = groupBy(items, idOf);
  return (item, index) => (idOf(item) === undefined ? items[index] : byId.get(idOf(item))?.[0]);
}

/** The paths of the amounts that fall or are removed. A field that neither revision states stays, unless its parent goes. */
function loweredPaths(now: unknown, stated: unknown, after: unknown, path: string): string[] {
  if (stated == null && after == null) return [];
  const before = after == null ? now : stated;
  if (Array.isArray(now)) {
    const [inBefore, inAfter] = [itemFinder(before), itemFinder(after)];
    // A list is replaced whole, so an item that was added by hand goes too.
    return now.flatMap((item, at) =>
      loweredPaths(item, inBefore(item, at) ?? item, inAfter(item, at), `${path}[${at}]`),
    );
  }
  if (isRecord(now)) {
    return Object.entries(now).flatMap(([key, value]) =>
      loweredPaths(value, valueAt(before, [key]), valueAt(after, [key]), `${path}.${key}`),
    );
  }
  return AMOUNT.test(path) && !TUNING.test(path) && (amountOf(now) ?? 0) > (amountOf(after) ?? 0) ? [path] : [];
}

export function operatorResourceChecks({ applied, to, snapshot }: Rollback): Check[] {
  const present = objectsByKey(applied);
  return to.objects.filter(isOperatorsResource).flatMap((object) => {
    const [before, after] = [present.get(keyOf(object.ref))?.manifest.spec, object.manifest.spec];
    const now = valueAt(liveObjectOf(object, snapshot), ['spec']) ?? before;
    const name = namesOf([object]);
    const lowered = loweredPaths(now, before, after, 'spec');
    if (lowered.length > 0) {
      const summary = `Helm would lower or remove ${listOf(lowered, 4)} of ${name}, and its operator may then delete members and their data`;
      return refuse('data', summary, {
        description: 'Run helm upgrade with the earlier chart and the present sizes, or lower them yourself first',
      });
    }
    // A custom workload has a warning of its own.
    if (now === undefined || hasRollout(object) || isDeepStrictEqual(before, after)) return [];
    return warn('controller', `The operator of ${name} acts on its earlier spec, which may not fit its present data`);
  });
}
