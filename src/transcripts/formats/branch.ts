export interface TreeNode<T> {
  id: string;
  parent: string;
  time: number;
  value: T;
}

/** The messages from the root to the named leaf or, if there is none such, to the newest one. */
export function currentBranch<T>(nodes: TreeNode<T>[], leafId: string): T[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const branch = new Set<TreeNode<T>>();
  let node = (leafId && byId.get(leafId)) || newestLeaf(nodes, byId);
  // A damaged file can hold a cycle.
  for (; node && !branch.has(node); node = byId.get(node.parent)) branch.add(node);
  return Array.from(branch, ({ value }) => value).reverse();
}

/** Among equal times the larger numeric id wins, then the later in the file. */
function newestLeaf<T>(nodes: TreeNode<T>[], byId: Map<string, TreeNode<T>>): TreeNode<T> | undefined {
  const parents = new Set(nodes.map((node) => node.parent));
  const leaves = nodes.filter((node) => !parents.has(node.id));
  // An empty leaf has no time of its own, yet its branch may be the newest.
  const timeOf = (node: TreeNode<T>): number => node.time || (byId.get(node.parent)?.time ?? 0);
  let newest: TreeNode<T> | undefined;
  for (const node of leaves.length > 0 ? leaves : nodes) {
    const lead = newest ? timeOf(node) - timeOf(newest) || Number(node.id) - Number(newest.id) || 1 : 1;
    if (lead > 0) newest = node;
  }
  return newest;
}
