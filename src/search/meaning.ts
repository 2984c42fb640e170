import type { Scale } from "../models/embedding/embedder.js";
import { contrastWith } from "./contrast.js";
import { dot, type PackedIndex } from "./packed-index.js";
import { labelKeyOf, type Member, passageKeyOf } from "./scope.js";
import { BLANK } from "./searched-text.js";

/** How near one memory is to a query. Apart from `cosine`, these mean the same under every model. */
export interface Nearness {
  cosine: number;
  meaning: number;
  /** How near the topic and heading that it is filed under are. */
  label: number;
}

const NEIGHBOURS = 30;
/** A topic larger than this says too little about any one of its memories to bring it in. */
const LARGEST_TOPIC = 500;
const FROM_TOPIC = 5;
const LABELS = 20;
/** What a query and its answer typically score, once a model's own scale is taken out. */
const TYPICAL_ANSWER = 0.31;

/** The vectors of one scope, ready for any number of queries. */
export class Meaning {
  readonly index: PackedIndex;
  readonly #members: Member[];
  readonly #scale: Scale;
  readonly #passages: PackedIndex;
  readonly #labels: PackedIndex;

  constructor(index: PackedIndex, members: Member[], scale: Scale) {
    this.index = index;
    this.#members = members;
    this.#scale = scale;
    this.#passages = index.subset(members.map(passageKeyOf));
    this.#labels = index.subset(members.map(labelKeyOf));
  }

  /** By place among the members: those that vectra ranks first, the best of the nearest topic, and `also`. */
  async measure(query: Float32Array, limit: number, also: number[]): Promise<Map<number, Nearness>> {
    const bestVector = (key: number) =>
      this.index.vectorsOf(key).reduce((best, next) => (dot(query, next) > dot(query, best) ? next : best));
    const { unrelated, related } = this.#scale;
    const background = { unrelated, blank: bestVector(BLANK.key) };
    const gain = Math.min(2, (TYPICAL_ANSWER * (1 - unrelated)) / Math.max(related - unrelated, 0));

    const ofLabel = contrastWith(query, [], background);
    const nearLabels = await this.#labels.nearest(query, LABELS);
    const labels = new Map(nearLabels.map((key) => [key, gain * ofLabel(bestVector(key))]));
    const nearestLabel = [...labels].sort(([, a], [, b]) => b - a)[0]?.[0];
    const filed = this.#members.filter((member) => labelKeyOf(member) === nearestLabel);
    const topic = this.index.subset(filed.length > LARGEST_TOPIC ? [] : filed.map(passageKeyOf));
    const nearest = await this.#passages.nearest(query, Math.max(limit, NEIGHBOURS));
    const keys = new Set([...nearest, ...(await topic.nearest(query, FROM_TOPIC))]);
    const places = new Set(also);
    this.#members.forEach((member, place) => {
      if (keys.has(passageKeyOf(member))) places.add(place);
    });

    const contrast = contrastWith(query, nearest.slice(0, NEIGHBOURS).map(bestVector), background);
    return new Map(
      Array.from(places, (place) => {
        const member = this.#members[place] as Member;
        const vector = bestVector(passageKeyOf(member));
        const label = labels.get(labelKeyOf(member)) ?? 0;
        return [place, { cosine: dot(query, vector), meaning: gain * contrast(vector), label }];
      }),
    );
  }
}
