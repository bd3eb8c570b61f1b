// Removes secret values and large unused fields from each object as it arrives.
import { HELM_RELEASE_NAME, HELM_RELEASE_NAMESPACE, HELM_RESOURCE_POLICY } from './annotations.ts';
import type { AnyKind, AnyObjectOf } from './api.ts';
import { AUTOSCALER_STATUS, sizesOnly } from './autoscaler-status.ts';
import { isCustomKind } from './resources.ts';

/** The parts of a freshly parsed object that are changed in place. */
interface Parsed {
  kind?: string;
  metadata: { name?: string; annotations?: object; managedFields?: { manager?: string; fieldsV1?: object }[] };
  data?: Record<string, unknown>;
  binaryData?: object;
  status?: { images?: object };
}

/** The times in `managedFields` say when a workload last changed. Other kinds drop it, as it is half of their bytes. */
const KEEPS_WRITE_TIMES: ReadonlySet<AnyKind> = new Set(['Deployment', 'DaemonSet', 'ReplicaSet', 'Job', 'CronJob']);

/**
 * A canary must know who owns which of a StatefulSet's fields. For a ConfigMap or Secret they show who wrote which
 * keys. They hold the names of fields, and no values.
 */
const KEEPS_FIELD_OWNERS: ReadonlySet<AnyKind> = new Set(['StatefulSet', 'ConfigMap', 'Secret']);

const keysOnly = (values: object | undefined) =>
  values && Object.fromEntries(Object.keys(values).map((key) => [key, '']));

const OF_HELM = [HELM_RELEASE_NAME, HELM_RELEASE_NAMESPACE, HELM_RESOURCE_POLICY];

function helmAnnotationsIn(annotations: object | undefined): object | undefined {
  const kept = Object.entries(annotations ?? {}).filter(([key]) => OF_HELM.includes(key));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export function trim<K extends AnyKind>(kind: K, object: unknown): AnyObjectOf[K] {
  const parsed = object as Parsed;
  // The items of a list do not state their kind, and a custom object states it without its group.
  parsed.kind = kind;
  if (KEEPS_WRITE_TIMES.has(kind) || isCustomKind(kind)) {
    for (const entry of parsed.metadata.managedFields ?? []) entry.fieldsV1 = undefined;
  } else if (!KEEPS_FIELD_OWNERS.has(kind)) {
    // Helm's entry shows whether it applies on the server, and so whether a patch would conflict with it.
    const helm = parsed.metadata.managedFields?.filter(({ manager }) => manager === 'helm');
    parsed.metadata.managedFields = helm?.length ? helm.map((entry) => ({ ...entry, fieldsV1: undefined })) : undefined;
  }

  if (kind === 'Secret' || kind === 'ConfigMap') {
    const status = kind === 'ConfigMap' && parsed.metadata.name === AUTOSCALER_STATUS ? parsed.data?.status : undefined;
    parsed.data = typeof status === 'string' ? { status: sizesOnly(status) } : keysOnly(parsed.data);
    parsed.binaryData = keysOnly(parsed.binaryData);
    // Any other may repeat the values, as `last-applied-configuration` does.
    parsed.metadata.annotations = helmAnnotationsIn(parsed.metadata.annotations);
  }
  if (kind === 'Node' && parsed.status) parsed.status.images = undefined;
  return object as AnyObjectOf[K];
}
