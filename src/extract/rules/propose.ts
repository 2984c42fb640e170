import type { Kind, Layer } from "../../domain/memory.js";
import { anyOf, pattern } from "../../domain/patterns.js";
import { isBareRequest, opensWithRequest, requestIn, sentencesAskedFor } from "./asked-for.js";
import { kindOf, languageOf, layerOf, shapeOf } from "./classify.js";
import { fileUnder } from "./filing.js";
import { asksSomething, judge, type Setting, type Statement, type Verdict } from "./judge.js";
import type { Traits } from "./language.js";
import { foldInPlace, LONGEST_SENTENCE, ownSentences, type Sentence } from "./sentences.js";

export interface RuleProposal {
  text: string;
  /** An exact substring of the message. */
  quote: string;
  kind: Kind;
  layer: Layer;
  topic: string;
  cues: string[];
  confidence: number;
  /** About the person rather than the work, so it belongs in `global/`. */
  personal: boolean;
}

interface Known {
  topics: string[];
}

interface PassedOver {
  text: string;
  reason: string;
}

/** What is worth keeping in one message that the person typed, and the near misses with their reasons. */
export function proposeByRules(
  text: string,
  known: Known,
): { proposals: RuleProposal[]; passedOver: PassedOver[] } {
  const proposals: RuleProposal[] = [];
  const passedOver: PassedOver[] = [];
  const sentences = [...ownSentences(text, opensWithRequest)];
  const askedFor = sentencesAskedFor(sentences);
  const standsAlone =
    text.length <= SHORT_MESSAGE &&
    !/[`\n]/.test(text.trim()) &&
    !sentences.some(({ plain }) => asksSomething(plain));
  for (let index = 0; index < sentences.length; index++) {
    const sentence = sentences[index] as Sentence;
    const typed = text.slice(sentence.start, sentence.end);
    const request = askedFor.get(sentence);
    const setting = { typed, isAskedFor: request !== undefined, standsAlone };
    const verdict =
      request && request.start < sentence.start && !isBareRequest(request)
        ? judgeSequel(sentence, setting)
        : judge(sentence.whole, setting);
    if (!verdict) continue;
    if ("reason" in verdict) {
      passedOver.push({ text: typed, reason: verdict.reason });
      continue;
    }
    const next = sentences[index + 1];
    const isContinued = next !== undefined && continues(sentence, verdict, next);
    if (isContinued) index++;
    if (takesBack(sentences[index + 1]?.plain ?? "")) {
      passedOver.push({ text: typed, reason: TAKEN_BACK });
      continue;
    }
    const last = isContinued ? next : sentence;
    const words = text.slice(
      sentence.start + verdict.start,
      isContinued ? next.end : sentence.start + verdict.end,
    );
    const asking = request && sentence.start - request.start < LONGEST_REACH ? request : sentence;
    const quote = text.slice(Math.min(sentence.start, asking.start), Math.max(last.end, asking.end));
    // 我姓王 is whole, yet too short to pass for a memory without its request.
    const isRequested = request ? isBareRequest(request) && !sentence.isListItem : requestIn(sentence);
    const needsRequest = isRequested && words.length < SHORTEST_MEMORY && verdict.confidence > SEQUEL;
    const memory = needsRequest ? quote : asSentence(words);
    proposals.push({ ...describe(words, verdict, known), text: memory, quote });
  }
  return { proposals, passedOver };
}

/** Classifies text that the person has already chosen to keep. The text is never dropped or reworded. */
export function describeNote(text: string, known: Known, heading?: string): RuleProposal {
  const plain = foldInPlace(text.trim().slice(0, LONGEST_SENTENCE));
  const language = languageOf(plain);
  const firstPerson = plain
    .replace(/^用户/, "我")
    .replace(/^(?:the )?user(?:'s| is| (\w+?)s\b)/, asFirstPerson);
  const shape = shapeOf(firstPerson, language);
  const kind =
    HEADING_KINDS.find(([, words]) => words.test(heading ?? ""))?.[0] ?? kindOf(plain, shape, language);
  const traits = { kind, confidence: 1, personal: shape?.personal ?? false };
  return { ...describe(text, traits, known, heading), text, quote: text };
}

export const TAKEN_BACK = "taken back";

/** Whether a text opens by withdrawing what was said just before it. */
export function takesBack(text: string): boolean {
  return RETRACTION.test(foldInPlace(text.slice(0, 60)));
}

const RETRACTION = pattern`^\(?(?:(?:no|nah|ok|oh|wait|actually|sorry|lol|haha+|哈哈+|不对|算了|好吧)[ ,!]*)*${anyOf`
  (?:i'm |i was )?(?:just |only )?(?:kidding|joking) | jk | (?:scratch|strike|forget|ignore) that | i take (?:that|it) back
  我?是?开个?玩笑的?[啦哈]? | 逗你玩?的 | 骗你的 | 当我没说`}(?:[,.。!)]|$)`;

const SHORT_MESSAGE = 200;
const SHORTEST_MEMORY = 5;
const SEQUEL = 0.6;

const HEADING_KINDS: [Kind, RegExp][] = [
  ["todo", /\bto-?dos?\b|\baction items\b|待[办辦]/i],
  ["decision", /\bdecisions?\b|[决決][定策]/i],
  ["preference", /\bpreferences?\b|偏好|喜好/i],
];

/** How far back a quote goes to take in the request to remember. */
const LONGEST_REACH = 2000;

/** In "Remember: A. B.", B may be more of the same or a change of subject. */
function judgeSequel({ whole }: Sentence, setting: Setting): Verdict {
  const verdict = judge(whole, { ...setting, isAskedFor: false });
  if (verdict) return verdict;
  const askedFor = judge(whole, setting);
  return askedFor && "start" in askedFor
    ? { ...askedFor, confidence: Math.min(askedFor.confidence, SEQUEL) }
    : askedFor;
}

function asFirstPerson(subject: string, verb?: string): string {
  if (verb) return `i ${verb === "ha" ? "have" : verb}`;
  return subject.endsWith("'s") ? "my" : "i am";
}

function describe(words: string, traits: Traits, known: Known, heading?: string) {
  const { kind, confidence } = traits;
  const plain = foldInPlace(words.slice(0, 2 * LONGEST_SENTENCE));
  const filing = fileUnder(plain, traits, known.topics, heading);
  return { kind, confidence, layer: layerOf(plain, kind, languageOf(plain)), ...filing };
}

/** Whether the next sentence gives a decision's reason, or names the pet or person just mentioned. */
function continues(sentence: Sentence, statement: Statement, next: Sentence): boolean {
  if (next.line !== sentence.line || sentence.start + statement.end !== sentence.end) return false;
  const language = languageOf(next.plain);
  if (next.plain.endsWith("?") || language.question.test(next.plain) || language.request.test(next.plain))
    return false;
  if (statement.kind === "fact") return language.continuation.test(next.plain);
  const isGrounds = statement.kind === "decision" || /^(?:because|因为|原因)/.test(next.plain);
  return (
    isGrounds && language.reason.test(next.plain) && (shapeOf(next.plain, language)?.confidence ?? 0) < 0.75
  );
}

/** A capital where a lead-in was dropped, unless the first word may be a name that is spelt without one. */
function asSentence(words: string): string {
  const text = words.replace(/[?？]$/, "");
  return text.replace(
    /^(?:i|my|we|our|the|an?|all|always|never|use|don't|do|from|let's|please|when|every)\b(?![-./])/,
    (word) => word.replace(/^./, (letter) => letter.toUpperCase()),
  );
}
