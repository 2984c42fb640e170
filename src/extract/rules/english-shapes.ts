import { anyOf, pattern } from "../../domain/patterns.js";
import type { Shape } from "./language.js";

const ADVERBS = `(?: ${anyOf`
  really | just | also | still | now | currently | recently | actually | absolutely | strongly | much | generally | usually
  normally | mostly | mainly | only | finally | already | all | both | definitely | personally | severely | probably | do`}){0,3}`;
const I = `i${ADVERBS}`;
const I_AM = `i(?:'m| am)${ADVERBS}`;
const WE = `(?:i|we|(?:the|our|my) team)(?:'ve| have| has)?${ADVERBS}`;

const RELATIVE = anyOf`
  wife | husband | partner | spouse | girlfriend | boyfriend | fianc[eé]e? | sons? | daughters? | kids? | child(?:ren)? | twins | baby
  m[ou]m | mother | dad | father | parents | sisters? | brothers? | grand\w+ | \w+-in-law | niece | nephew | roommate
  dogs? | cats? | pupp(?:y|ies) | kittens? | pets? | rabbits? | parrots? | hamsters? | horses? | retriever | labrador | shorthair`;

const OCCUPATION = anyOf`
  \w+(?:ist|ian|eer|ect|ant) | \w{3,}(?:er|or) | nurse | chef | cook | student | dev | pilot | coach | analyst | vet | pm | ceo | cto
  mom | mum | dad | parent | athlete | mechanic | attorney | paramedic | midwife | agent | undergrad\w* | postdoc | candidate | lead`;

const CONDITION = anyOf`
  allergic | \w+[ -]intolerant | vegan | vegetarian | pescatarian | diabetic | c(?:o)?eliac | asthmatic | dyslexic | autistic | deaf
  (?:\w+[ -])?colou?r[ -]?blind | blind | hard of hearing | (?:left|right)-handed | (?:\w+ \w+ )?pregnant | (?:gluten|dairy)[ -]free
  married | divorced | retired | sober | muslim | jewish | christian | buddhist | hindu | bilingual | fluent in | self-employed`;

const ILLNESS = anyOf`
  allerg(?:y|ies) | diabetes | asthma | adhd | dyslexia | epilepsy | arthritis | migraines | insomnia | hypertension | blood pressure
  intolerance | disease | disorder | syndrome | chronic \w+ | bad (?:knee|back)s?`;

const OWN_DETAIL = anyOf`
  name | nickname | pronouns | birthday | anniversary | age | address | e-?mail | phone | time ?zone | blood type | size | height | weight
  (?:native|first) language | mother tongue | hometown | job | title | role | major | handle | username | hobb(?:y|ies) | salary
  laptop | computer | machine | car | editor | shell | os | doctor | dentist | manager | boss | employer | goal | hours | commute | rent`;

const REFERENCE = anyOf`
  (?:order|account|customer|member(?:ship)?|ticket|case|tracking|booking|policy|invoice|serial|employee|student|flight|loyalty|confirmation|reference) (?:number|id|no\.?|code|reference|#)`;

const WORK_THING = anyOf`
  project | repo\w* | monorepo | codebase | app | api | service | back-?end | front-?end | database | db | servers? | cluster | stack | site
  website | production | prod | staging | ci | pipeline | (?:main|default|release) branch | deploy(?:s|ments?) | releases? | backups? | logs
  team | company | product | customers | clients? | users | office | stand-?ups? | sprints? | meetings? | sync | budget | deadline | limit
  (?:launch|release|due) date | sla | policy | audience | readers | novel | book | story | series | manuscript | newsletter | blog | podcast
  thesis | protagonist | (?:main )?character | hero(?:ine)? | villain | antagonist | narrator | chapters? | publisher | editor | lead | owner`;

const STATIVE = anyOf`
  uses? | runs? (?:on|in|at|every|nightly|from) | lives? (?:in|at|on|under) | targets? | supports? | requires? | listens on | depends on
  takes? place | happens? (?:on|every|at) | deploys? (?:to|on|from) | ships? (?:on|every) | meets? | goes out | go out | expires? | consists of
  (?:is|are) (?:written|built|hosted|deployed|based|set|stored|kept|called|named|located|told|managed|owned|due|scheduled|limited|capped|aimed|about|mostly|mainly)
  (?:is|are) (?:an?|on|at|in|every|\w+day|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*|\S*\d\S*|\w+ \d\S*) | has \d+`;

/** A report of something broken describes this moment, however much it sounds like a fact or a rule. */
const TROUBLE = pattern`\b${anyOf`
  fail(?:s|ed|ing)? | broken? | crash\w+ | throw(?:s|ing) | hang(?:s|ing) | down(?=\W*$) | wrong | stuck | weird | a mess | not working
  (?:doesn't|isn't|won't) work\w* | (?:an?|this|the same) (?:\w+ )?(?:error|bug|problem|issue|question|typo) | driving me | killing me`}\b`;

const DATE = anyOf`
  tomorrow | tonight | (?:next|this) (?:week|month|year|quarter|sprint|weekend) | (?:mon|tues|wednes|thurs|fri|satur|sun)day | end of
  january | february | march | april | may \d+ | in may | june | july | august | september | october | november | december | q[1-4] | the \d+(?:st|nd|rd|th)`;

const HABIT = anyOf`every \w+ | (?:once|twice|\w+ times|\w+ days) (?:a|per) \w+ | on (?:\w+days|weekends) | daily | weekly | each (?:morning|night|week)`;

const STYLE_VERB = anyOf`use | write | keep | reply | respond | answer | speak | format | indent | name | put | include | give | be | spell | cite`;
const OUTPUT = anyOf`
  answers | responses | replies | explanations | comments | emojis? | bullet\w* | jargon | semicolons | tabs | spaces | quotes | headings
  (?:commit )?messages | sentences | paragraphs | chapters | dialogue | adverbs | dashes | units | spelling | english | chinese | voice | tense`;

export const ENGLISH_SHAPES: Shape[] = [
  {
    kind: "todo",
    confidence: 0.85,
    pattern: pattern`^(?:remind me (?:to|about|that|on|at|tomorrow|next)\b|(?:to-?do|reminder|action item):)`,
  },
  {
    kind: "decision",
    confidence: 0.85,
    pattern: pattern`\b${WE} (?:decided|agreed|chose|chosen|settled on|opted|picked(?! up)|went with|standardi[sz]ed|committed to)\b
      |^(?:(?:final |the |our )?decision(?::| is)|decided\b|(?:it's |that's )?(?:settled|decided|final):)`,
  },
  {
    kind: "decision",
    confidence: 0.75,
    pattern: pattern`^(?:${WE} (?:switched|migrated|dropped|adopted|replaced|moved (?:\w+ ){0,3}(?:from|off))
      |(?:we're|we are|i'm|i am) (?:going with|sticking (?:with|to)|switching|migrating|dropping|standardi[sz]ing|going to use|keeping|not going to (?:use|support))
      |we(?:'re| are) moving|we(?:'ll| will| won't) (?:be )?(?:us|go with|stick|keep|switch|support|ship|launch|stor|deploy|drop|host)\w*
      |i(?:'ll| will) (?:go with|stick (?:with|to))|let's (?:go with|stick (?:with|to)|standardi[sz]e|settle on|switch (?:to|from)|adopt)
      |let's use (?=.*\b(?:for|instead|because|since)\b)|(?:the|our) plan is)`,
  },
  {
    kind: "preference",
    confidence: 0.85,
    pattern: pattern`\b(?:from (?:now|here|today|this point) on\w*|(?:going|moving) forward|henceforth)\b|^in (?:the )?future\b`,
  },
  {
    kind: "preference",
    confidence: 0.85,
    personal: true,
    pattern: pattern`^(?:please |you can |just )?(?:call me(?! (?:back|at|when|crazy|later|old))|address me as|refer to me as)\b`,
  },
  {
    kind: "preference",
    confidence: 0.8,
    pattern: pattern`^(?:please |you (?:should|must) |make sure (?:to|you) )?(?:always|never|don't ever|do not ever) (?!\w+(?:[^e]ed|ing)\b|been\b|an? |the )\w+ \S`,
  },
  {
    kind: "preference",
    confidence: 0.8,
    personal: true,
    pattern: pattern`^(?:${I} (?:prefer|(?:can't|cannot) stand|hate|dislike|detest|loathe|(?:don't|do not|never|can't) (?:eat|drink))
      |i(?:'ve| have) always (?:preferred|liked|loved|hated)|my (?:all-time )?(?:favou?rite|preferred|go-to|preference)\b.* (?:is|are))\b`,
  },
  {
    kind: "preference",
    confidence: 0.7,
    personal: true,
    pattern: pattern`^(?:${I} (?:like|love|adore|avoid|refuse to|(?:don't|do not)(?: really)? (?:like|care for|enjoy)|no longer \w+)
      |${I_AM} (?:not )?a (?:\w+ )?fan of|i(?:'d| would)(?: much)? (?:rather|prefer)|i want (?:all|every|my \w+s))\b`,
  },
  {
    kind: "preference",
    confidence: 0.75,
    pattern: pattern`^(?:i|we) (?:always|never|usually|normally|generally|typically|only) (?!\w+[^e]ed\b|said|got|get|have to|need|want to|meant|saw|had)\w+ \S
      |^we (?:prefer|avoid|don't (?:allow|do))\b|^(?:(?:our|the|my|house|team|one) )*(?:\w+ )?(?:rule|convention|policy|style(?: guide)?)(?::| is| says)`,
    unless: TROUBLE,
  },
  {
    kind: "preference",
    confidence: 0.7,
    pattern: pattern`^(?:whenever|(?:every|each|any) ?time) (?:you|i (?:ask|say|send|paste|share|give))\b
      |^when (?:you (?:write|answer|reply|review|explain|edit|give|suggest|generate|\w+ (?:my|me))|i (?:ask|say|paste)|(?:writ|answer|review|explain|edit|translat)ing)\b.*,
      |^(?:all|every|each|no) (?:\S+ ){1,4}(?:must|should|has to|have to|needs? to)\b|^(?:\S+ ){1,4}(?:must|should) (?:always|never)\b
      |^(?:\S+ ){0,2}\w+s must\b|^(?:please )?(?:default to|stop (?:\w+ing) (?!the\b)|no more|avoid (?!the\b))|^(?:please )?${STYLE_VERB}\b.*\b(?:by default|always|in all|for all|everywhere|at all times)\b
      |^(?:please )?(?:don't|do not) .*\b(?:any ?more|ever|(?:when|unless) (?:i|you))\b`,
    unless: TROUBLE,
  },
  {
    kind: "fact",
    confidence: 0.9,
    personal: true,
    pattern: pattern`^(?:${I_AM} (?:an? )?${CONDITION}|i(?:'ve| have| suffer from| was diagnosed with)(?: got)? (?:\S+ ){0,3}${ILLNESS}
      |my (?:\w+ ){0,2}${REFERENCE}:?(?= .*[\d*[])|(?:the )?${REFERENCE}(?: is|:)|my (?:full |first |last )?name(?:'s| is)|i go by)(?!\w)`,
  },
  {
    kind: "fact",
    confidence: 0.85,
    personal: true,
    pattern: pattern`^(?:${I} (?:live|reside|grew up|was born|(?:moved|relocated) (?:to|from|back)|work (?:at|for|as|in|from|remotely|nights|(?:part|full)[ -]time)|teach|speak|majored|graduated)
      |${I_AM} (?:(?:originally )?from|based in|living in|located in|\d\d(?: years old|\W*$)|working (?:at|for|as)|a native|in the \S+ time ?zone)
      |${I_AM} an? (?!bit|little|lot|big|huge|total|complete)(?:\S+ ){0,3}${OCCUPATION}|i(?:'m| am) the (?:\S+ ){0,2}${OCCUPATION} (?:of|at|for|on)
      |${WE} (?:have|own|adopted|got|have got) (?:an?|one|two|three|four|five|\d+) (?:\S+ ){0,3}${RELATIVE}
      |i(?:'ve| have) (?:lived|worked|been (?:an?|living|working|vegan|vegetarian|married))
      |my (?:\w+(?:'s)? ){0,2}${OWN_DETAIL}(?: number| address)? (?:is|are)(?! (?:so|too|being|not|\w+ing)\b))\b`,
    unless: TROUBLE,
  },
  {
    kind: "fact",
    confidence: 0.75,
    personal: true,
    pattern: pattern`^(?:my (?:\S+ ){0,2}${RELATIVE}(?:'s \w+)?(?: \w+| and i)? (?:is(?! (?:so|too|being|\w+ing)\b)|are(?! \w+ing)|has|have|lives?|works?|turns|goes to|loves|hates|can't (?:eat|have)|doesn't eat|was born)
      |${I} (?:own|drive an?|run an?|manage|lead|study|play(?! with)|wear|use(?! the following)|code in|write (?:in|for|\w+ (?:novels|fiction))|commute|volunteer|take \S+ (?:\S+ )?for|quit|gave up|don't (?:drive|own|speak|smoke|use)|have (?:an? \w+ degree|a phd|\w+ years))
      |${I_AM} (?:learning|studying|training for|new to|a beginner|on (?:an? )?(?:\S+ ){1,2}(?:diet|plan)|on (?:mac\w*|windows|linux|ubuntu))
      |i(?:'ve| have) been \w+ing .*\b(?:years|months|since)|i (?!\w+ed\b|get|keep|see|have to)\w+ .*\b${HABIT})\b`,
    unless: TROUBLE,
  },
  {
    kind: "todo",
    confidence: 0.7,
    pattern: pattern`^(?:i|we)(?:(?: still)? (?:need to|have to|must|plan to|promised|owe|will|have an?)|'ll|(?:'m|'re| am| are) (?:going|planning|flying|travel+ing|moving|starting|getting|launching|meeting))\b(?=.*\b${DATE}\b)
      |^(?:my|the|our) (?:\S+ ){1,3}(?:is|are) due\b|^my (?:\S+ ){0,2}(?:appointment|exam|interview|flight|wedding|surgery) is\b`,
    unless: pattern`\b(?:see you|talk|get back|be back|try (?:it|again)|look at|sleep|bed)\b`,
  },
  {
    kind: "fact",
    confidence: 0.7,
    pattern: pattern`^(?:(?:(?:the|our|my|this) (?:\S+ ){0,2})?${WORK_THING}(?:'s \w+)?(?: \w+)? (?:only |always |all )?${STATIVE}
      |our (?:\S+ ){1,3}(?:(?:is|are)(?! (?:so|too|not|still|\w+ing)\b)|${STATIVE})|(?:my|the) (?:protagonist|main character|narrator|villain|antagonist|deadline|budget|target audience)(?:'s \w+|, \w+,)? (?:is|has)
      |we${ADVERBS} (?:use|deploy|host|run (?!into)\w+|store|release|ship|support|follow|track|sell|serve|don't (?:use|support)|no longer \w+)|we(?:'re| are) (?:using|an?|based)
      |(?:i'm|i am|we're|we are)${ADVERBS} (?:writing|building|developing|working on) (?:an?|my|our) (?:\S+ ){0,3}(?:novel|book|memoir|thesis|screenplay|app|game|startup|platform|series|saas)
      |(?:\S+ ){1,2}(?:is (?:our|my) (?:\w+ ){0,2}(?:${OCCUPATION}|${RELATIVE}|cto|boss|contact)|is (?:in charge of|responsible for)|owns the))\b`,
    unless: TROUBLE,
  },
  {
    kind: "preference",
    confidence: 0.55,
    pattern: pattern`^(?:i (?:really |quite )?(?:enjoy|tend to|lean towards?|(?:kind of|sort of|kinda|quite) (?:like|prefer))|${I_AM} (?:into|fond of|partial to)
      |(?:please )?(?:don't |do not )?${STYLE_VERB}\b(?! the\b).*\b${OUTPUT}|.*\b(?:works? (?:better|best) for me|suits? me|(?:is|are) (?:nicer|better|easier to read) than))\b`,
  },
];
