import { dot } from "./vector-math.js";

/** A direction that this share of the neighbours have in common counts half. */
const HALVING_SHARE = 0.25;
/** A handful of memories says little about what is common, so they are counted as part of this many. */
const FEWEST = 20;

/** What a model adds to every cosine, whatever the texts. */
export interface Background {
  /** The cosine of unrelated texts, which is moved to zero. */
  unrelated: number;
  /** The vector of a text that says nothing. Short texts all lean towards it, so it is taken out whole. */
  blank: Float32Array;
}

/**
 * Gives a cosine in which whatever the neighbours all share counts for less, as common words do in BM25.
 * Where every memory is about one person, it is the rest of the query that tells them apart.
 *
 * This is whitening by the neighbours' covariance. With their Gram matrix plus a ridge factored as L·Lᵀ,
 * the whitened product of a and b is a·b − (L⁻¹Na)·(L⁻¹Nb), where N holds the neighbours as rows.
 */
export function contrastWith(
  query: Float32Array,
  neighbours: Float32Array[],
  { unrelated, blank }: Background,
) {
  const basis = [blank, ...neighbours];
  const product = (a: Float32Array, b: Float32Array) => (dot(a, b) - unrelated) / (1 - unrelated);
  const ridge = HALVING_SHARE * Math.max(neighbours.length, FEWEST);
  const factor: Float32Array[] = [];

  /** Solves L·x = Nv, with as many rows of L as there are so far. */
  function shared(vector: Float32Array): Float32Array {
    const solved = new Float32Array(basis.length);
    factor.forEach((row, at) => {
      solved[at] = (product(basis[at] as Float32Array, vector) - dot(row, solved)) / (row[at] as number);
    });
    return solved;
  }

  for (const [at, neighbour] of basis.entries()) {
    const row = shared(neighbour);
    row[at] = Math.sqrt((neighbour === blank ? 0 : ridge) + ownShare(row));
    factor.push(row);
  }
  const ofQuery = shared(query);
  return (vector: Float32Array): number => {
    const ofVector = shared(vector);
    return (
      (product(query, vector) - dot(ofQuery, ofVector)) / Math.sqrt(ownShare(ofQuery) * ownShare(ofVector))
    );
  };
}

/** What is left of a unit vector's squared length. The floor guards against a model whose scale is off. */
function ownShare(shared: Float32Array): number {
  return Math.max(1 - dot(shared, shared), 0.05);
}
