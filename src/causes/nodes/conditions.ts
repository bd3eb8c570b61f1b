// A node that is Ready, but reports a shortage or a fault.

import type { Node } from '../../kube/api.ts';
import { refOf, timeOf } from '../../kube/objects.ts';
import { evidenceOf, type RuleFinding } from '../rule.ts';

/** The kubelet's conditions and node-problem-detector's. Others, such as k3s's EtcdIsVoter, are True on a sound node. */
const BAD_WHEN_TRUE = /Pressure$|Unavailable$|Deadlock$|^Readonly|^Corrupt|^Frequent|Problem$|Unhealthy$/;

export const nodeConditionFindings = (node: Node): RuleFinding[] =>
  (node.status?.conditions ?? [])
    .filter(({ type, status }) => status === 'True' && BAD_WHEN_TRUE.test(type))
    .map(({ type, reason, message, lastTransitionTime }) => ({
      id: 'node-unhealthy',
      culprit: refOf(node),
      summary: `Node ${node.metadata.name} reports ${[type, message ?? reason].filter(Boolean).join(': ')}`,
      details: /^(Memory|Disk|PID)Pressure$/.test(type)
        ? ['Its kubelet evicts pods and refuses new ones until that ends']
        : [],
      evidence: [evidenceOf(node, `${type} is True${reason ? `: ${reason}` : ''}`)],
      fixes: [{ description: 'Look at the node', intent: { action: 'describe', object: refOf(node) } }],
      since: timeOf(lastTransitionTime),
    }));
