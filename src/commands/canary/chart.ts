// What a set's Helm release says about its partition.

import { UsageError } from '../../base/errors.ts';
import type { LiveCluster } from '../../cluster/cluster.ts';
import { releaseManifest } from '../../cluster/helm-release.ts';
import { parseDocuments } from '../../input/documents.ts';
import { HELM_RELEASE_NAMESPACE } from '../../kube/annotations.ts';
import type { StatefulSet } from '../../kube/api.ts';
import { namespaceOf } from '../../kube/objects.ts';
import { type ChartPartition, statesPartition } from './plan/manifest-partition.ts';

/** Whether the chart of the set's Helm release states a partition. */
export async function chartPartition(
  { client }: LiveCluster,
  set: StatefulSet,
  release: string,
): Promise<ChartPartition> {
  const { name, annotations } = set.metadata;
  const manifest = await releaseManifest(client, annotations?.[HELM_RELEASE_NAMESPACE] ?? namespaceOf(set), release);
  if (manifest.state === 'unread') return { unread: manifest.reason };
  try {
    const documents = (await parseDocuments(manifest.value, `release ${release}`)) as Partial<StatefulSet>[];
    const ours = documents.filter((each) => each?.kind === 'StatefulSet' && each.metadata?.name === name);
    return ours.some(statesPartition) ? 'stated' : 'absent';
  } catch (error) {
    if (error instanceof UsageError) return { unread: 'its manifest does not parse' };
    throw error;
  }
}
