import { dot, type PackedIndex } from "./packed-index.js";
import { labelKeyOf, type Member, passageKeyOf } from "./scope.js";

/** How near one memory is to a query. */
export interface Nearness {
  cosine: number;
  /** The cosine with the topic and heading that it is filed under. */
  label: number;
}

/** The vectors of one scope, ready for any number of queries. */
export class Meaning {
  readonly index: PackedIndex;
  readonly #members: Member[];
  readonly #ranked: PackedIndex;

  constructor(index: PackedIndex, members: Member[]) {
    this.index = index;
    this.#members = members;
    this.#ranked = index.subset(members.map(passageKeyOf));
  }

  /** The places of the members that vectra ranks first. */
  async nearest(query: Float32Array, limit: number): Promise<number[]> {
    const cosines = await this.#ranked.nearest(query, limit);
    const places: number[] = [];
    this.#members.forEach((member, place) => {
      if (cosines.has(passageKeyOf(member))) places.push(place);
    });
    return places;
  }

  measure(query: Float32Array, member: Member): Nearness {
    const best = (key: number) => Math.max(...this.index.vectorsOf(key).map((vector) => dot(query, vector)));
    return { cosine: best(passageKeyOf(member)), label: best(labelKeyOf(member)) };
  }
}
