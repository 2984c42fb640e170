import { anyOf, pattern } from "../../../domain/patterns.js";
import { CATS_AND_DOGS } from "../lexicon.js";

export const ADVERBS = `(?: ${anyOf`
  really | just | also | still | now | currently | recently | actually | absolutely | strongly | much | generally | usually
  normally | mostly | mainly | only | finally | already | all | both | definitely | personally | severely | probably | do`}){0,3}`;
export const I = `i${ADVERBS}`;
export const I_AM = `i(?:'?m| am)${ADVERBS}`;
export const WE = `(?:i|we|(?:the|our|my) team)(?:'ve| have| has)?${ADVERBS}`;

export const RELATIVE = anyOf`
  wife | husband | partner | spouse | girlfriend | boyfriend | fianc[eé]e? | sons? | daughters? | kids? | child(?:ren)? | twins | baby
  m[ou]m | mother | dad | father | parents | sisters? | brothers? | grand\w+ | \w+-in-law | niece | nephew | roommate
  ${CATS_AND_DOGS} | puppies | pets? | rabbits? | parrots? | hamsters? | horses?`;

export const OCCUPATION = anyOf`
  \w+(?:ist|ian|eer|ect|ant) | \w{3,}(?:er|or) | nurse | chef | cook | student | dev | pilot | coach | analyst | vet | pm | ceo | cto
  mom | mum | dad | parent | athlete | mechanic | attorney | paramedic | midwife | agent | undergrad\w* | freshman | sophomore | intern | grad | veteran | electrician | barista | head | sre | newbie | postdoc | candidate | lead`;

export const CONDITION = anyOf`
  allergic | \w+[ -]intolerant | vegan | vegetarian | pescatarian | diabetic | c(?:o)?eliac | asthmatic | dyslexic | autistic | deaf
  (?:\S+ )?colou?r[ -]?blind | blind | hard of hearing | (?:left|right)-handed | (?:\w+ \w+ )?pregnant | (?:gluten|dairy)[ -]free
  married | divorced | retired | sober | muslim | jewish | christian | buddhist | hindu | bilingual | fluent in | self-employed`;

export const ILLNESS = anyOf`
  allerg(?:y|ies) | diabetes | asthma | adhd | dyslexia | epilepsy | arthritis | migraines | insomnia | hypertension | blood pressure
  intolerance | disease | disorder | syndrome | chronic \w+ | bad (?:knee|back|hip|shoulder)s? | \w+itis | \w+ (?:injury|condition) | anxiety | eczema | gout | ibs | pacemaker | cholesterol`;

export const OWN_DETAIL = anyOf`
  name | nickname | pronouns | birthday | anniversary | age | address | e-?mail | phone | time ?zone | blood type | size | height | weight
  (?:native|first) language | mother tongue | hometown | job | title | role | major | handle | username | hobb(?:y|ies) | salary | budget
  flat | apartment | house | keyboard | setup | stack | bank | landlord | advisor | supervisor | therapist | agent | diet | schedule | github
  laptop | computer | machine | car | editor | shell | os | doctor | dentist | manager | boss | employer | goal | hours | commute | rent`;

export const REFERENCE = anyOf`
  (?:order|account|customer|member(?:ship)?|ticket|case|tracking|booking|policy|invoice|serial|employee|student|flight|loyalty|confirmation|reference) (?:number|id|no\.?|code|reference|#)`;

export const WORK_THING = anyOf`
  project | repo\w* | monorepo | codebase | app | api | service | back-?end | front-?end | database | db | servers? | cluster | stack | site
  website | production | prod | staging | ci | pipeline | (?:main|default|release) branch | deploy(?:s|ments?) | releases? | backups? | logs
  team | company | product | customers | clients? | users | office | stand-?ups? | sprints? | meetings? | sync | budget | deadline | limit
  (?:launch|release|due) date | sla | policy | audience | readers | novel | book | story | series | manuscript | newsletter | blog | podcast
  thesis | protagonist | (?:main )?character | hero(?:ine)? | villain | antagonist | narrator | chapters? | publisher | editor | lead | owner
  environment | workers? | jobs? | queue | cache | secrets | config | tests | docs | tokens? | sessions? | endpoints? | library | sdk | shop
  store | business | plan | tier | contract | importer | dashboard | schema | table | bucket | domain | course | class | detective | setting`;

export const STATIVE = anyOf`
  uses? | runs? (?:on|in|at|every|nightly|from) | lives? (?:in|at|on|under) | targets? | supports? | requires? | listens on | depends on
  takes? place | happens? (?:on|every|at) | deploys? (?:to|on|from) | ships? (?:on|every) | meets? | goes out | go out | expires? | consists of
  starts? (?:in|on|at) | ends? (?:in|on|with) | resets? | renews? | opens? at | closes? at | accepts? | allows? | handles? | talks to | stores
  can(?:'t|not| only) (?:handle|accept|take) | (?:doesn't|does not) support | follows | go(?:es)? (?:in|through|to|next to) | sits (?:on|behind)
  (?:is|are) (?:written|built|hosted|deployed|based|set|stored|kept|called|named|located|told|managed|owned|due|scheduled|limited|capped|aimed|about|mostly|mainly)
  (?:is|are) (?:pinned|an?(?! (?:lot|bit|little|pain|nightmare|joke|disaster|great|good)\b)|on(?! fire)|at|in(?! \w+ (?:minutes|hours))|every|\w+day|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*|\S*\d\S*|\w+ \d\S*) | has \d+`;

/** A report of something broken describes this moment, however much it sounds like a fact or a rule. */
export const TROUBLE = pattern`\b${anyOf`
  fail(?:s|ed|ing)? | broken? | crash\w+ | throw(?:s|ing) | hang(?:s|ing) | returning | conflicts? | won't \w+ | can't get | too (?:much|many) | at \d+(?=%) | down(?=\W*$) | wrong | stuck | weird | a mess | not working
  (?:doesn't|isn't|won't) work\w* | (?:an?|this|the same) (?:\w+ )?(?:error|bug|problem|issue|question|typo) | again | slow(?:er)? | on fire | driving me | killing me`}\b`;

export const DATE = anyOf`
  tomorrow | tonight | (?:next|this) (?:week|month|year|quarter|sprint|weekend) | (?:mon|tues|wednes|thurs|fri|satur|sun)day | end of
  january | february | march | april | may \d+ | in may | june | july | august | september | october | november | december | q[1-4] | the \d+(?:st|nd|rd|th)`;

export const HABIT = anyOf`every \w+ | (?:once|twice|\w+ times|\w+ days) (?:a|per) \w+ | on (?:\w+days|weekends) | daily | weekly | each (?:morning|night|week)`;

export const STYLE_VERB = anyOf`use | write | keep | reply | respond | answer | speak | format | indent | name | put | include | give | be | spell | cite`;
export const OUTPUT = anyOf`
  answers | responses | replies | explanations | comments | emojis? | bullet\w* | jargon | semicolons | tabs | spaces | quotes | headings
  (?:commit )?messages | sentences | paragraphs | chapters | dialogue | adverbs | dashes | units | spelling | english | chinese | voice | tense
  markdown | tables | lists | summaries | examples | disclaimers | preambles? | exclamation \w+ | clich[eé]s | metric | tone | comma | buzzwords
  pleasantries | apologies | fluff | small talk | caveats | recaps?`;
