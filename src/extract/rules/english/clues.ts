import { anyOf, pattern } from "../../../domain/patterns.js";
import type { Clues } from "../language.js";
import { CONDITION, DATE, ILLNESS, OUTPUT, RELATIVE, TROUBLE, WORK_THING } from "./words.js";

const anywhere = (words: string) => pattern`\b${words}\b`;

const MOMENT = anyOf`
  today | tonight | yesterday | last night | earlier | later | (?<!from )now | at the moment | this (?:morning|afternoon) | just \w+ed
  minutes? ago | was | were | had(?! .*\bin \d{4}) | got (?:back|home|up) | (?:is|are) (?:up|done|ready|back|red|green|late|over|out) | finally | off to | following
  (?:is|are|am|'m|'re|'s|keeps?) (?:still |not )?(?!going|moving|taking|staying|leaving|doing|building|writing|using|raising|nothing)\w{2,}ing
  (?:hasn't|haven't|didn't) \w+ | returns? | errors? | bugs? | null | undefined | pass(?:es|ed)? | pasted | wrote | sent | tried | forgot | found`;

const OPINION = anyOf`
  (?:is|are|'s|'m|am|be|so|too|really|pretty|very|such an?) (?:so |too |really |a )?(?:good|great|bad|nice|fun|cute|cool|hard|long|terrible|awful|amazing|boring|annoying|better|best|worst|fine|late|beautiful|interesting|confusing)
  seems? | looks? | sounds? | feels? | thinks? | thought | hope | wish | guess | wonder | curious | sorry | thanks | my bad | let me | \w+(?:'s|'ll) see
  (?:don't|do not) (?:know|understand|get|see) | i(?: need| want|'d like) (?:an?|some|to know)`;

const OTHERS = anyOf`
  everyone | everybody | people | most \w+s | some \w+s | friend | colleague | coworker | neighbou?r | used to | you(?:'re| are| were) | your (?!answers|replies)`;

export const ENGLISH_CLUES: Clues = {
  against: pattern`${TROUBLE.source}|\b(?:${MOMENT}|${OPINION}|${OTHERS})(?<!\w(?=\w))|!$
    |^(?:what|why|how|where|who|which|when|is|are|can|could|does|do(?! not)|should|would|will|if)\b
    |^(?!(?:lose|drop|skip|cut) )\w+(?<!\bin|on|at|for|and|is|s) (?:the|a|an|it|this|that) `,
  speaker: anywhere(anyOf`i | i'm | im | my | me | we | our | us`),
  lasting: anywhere(anyOf`
      every | since | years? | daily | weekly | monthly | (?:per|a) (?:day|week|month) | \w+days | weekends | born | raised
      for good | in \d{4} | until | for life | by (?:trade|training)`),
  subject: anywhere(anyOf`
    ${WORK_THING} | ${OUTPUT} | ${RELATIVE} | ${CONDITION} | ${ILLNESS} | plan | title | pricing | version`),
  kinds: [
    [
      "todo",
      anywhere(anyOf`
        (?:need to|have to|must\w*|gotta|(?:told \w+|said) i'd|promised|supposed to)\b.*\b(?:${DATE}|(?:before|after|once) (?:the|we|launch))
        (?:once|after|before) .* (?:we|i) (?:need to|have to|must) | ^\w+ (?:on|next) ${DATE}`),
    ],
    [
      "decision",
      anywhere(anyOf`
        (?:scrapp|ditch|dropp|shelv|kill|retir|sunsett|cancell?|delay|postpon)(?:ed|ing) | turned down | signed (?:off|with) | staying | moving to
        approved | agreed | we(?:'re| are) (?:doing|going with) | we'll | will be | going to be | ended up | made the call`),
    ],
    [
      "preference",
      anywhere(anyOf`
        always | never | whenever | every time | everywhere | only(?=\W*$|,| in| for| please) | rather | prefer\w* | my thing | fan of
        i find | for me | more of an? | i(?:'m| am) an? \w+ person | i (?:\w+ )?(?:don't|do not|can't) (?:need|want|do|bear) | off[ -]limits
        (?:don't|do not) .* (?:my|me) | not allowed | banned | forbidden | \w+s should | no exceptions`),
    ],
  ],
};
