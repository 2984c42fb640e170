import { anyOf, pattern } from "../../../domain/patterns.js";
import { type Shape, shape } from "../language.js";
import {
  ADVERBS,
  CONDITION,
  DATE,
  HABIT,
  I,
  I_AM,
  ILLNESS,
  OCCUPATION,
  OUTPUT,
  OWN_DETAIL,
  REFERENCE,
  RELATIVE,
  STATIVE,
  STYLE_VERB,
  TROUBLE,
  WE,
  WORK_THING,
} from "./words.js";

/** Up to that many words of any kind. */
const words = (most: number) => `(?:[^ ,]+ ){0,${most}}`;

const REMINDER = anyOf`
  (?:please )?remind me (?:to|about|that|on|at|in|tomorrow|next) | (?:don't|do not) let me forget
  (?:to-?do|reminder|action item)(?: [^,:]{1,24})?: | todo \w+ | (?:add|put) .*\b(?:to|on) (?:my|the) (?:to-?do|backlog)`;

const COMMITMENT = anyOf`
  (?:i|we)(?: still)? (?:need to|have to|must|plan to|will|have an?|gotta|should) .*\b${DATE}
  (?:i|we)(?:'ll|'ve got) .*\b${DATE}
  (?:i|we)(?:'m|'re| am| are) (?:going|planning|flying|travel+ing|moving|starting|getting|launching|meeting|presenting|off|away) .*\b${DATE}
  (?:i|we)(?: still)? (?:promised) | (?:need|have) to .*\b(?:by|before) ${words(1)}${DATE}
  ${words(4)}(?:is|are) due(?! to) | ${words(5)}(?:needs? to|has to|must) .*\b(?:by|before) ${words(1)}${DATE}
  my ${words(2)}(?:appointment|exam|interview|flight|wedding|surgery|defen[sc]e) is
  my ${words(1)}(?:passport|visa|lease|licen[sc]e|contract|insurance) (?:expires|ends|renews)`;

const DECIDED = anyOf`
  .*\b${WE} (?:decided|agreed|chose|chosen|settled (?:on|it)|opted|picked(?! up)|went with|landed on|voted|ruled out|standardi[sz]ed|committed to)
  (?:final |the |our )?(?:decision|verdict|call)(?::| is| made) | decided | (?:it's |that's )?(?:settled|decided|final|official)(?: then)?[:,]
  i(?:'ve| have) made up my mind`;

const CHANGED_COURSE = anyOf`
  ${WE} (?:switched|migrated|dropped|ditched|adopted|replaced|renamed|moved ${words(3)}(?:from|off)|ended up (?:using|going|choosing))
  (?:we're|we are|i'm|i am) (?:going with|sticking (?:with|to)|staying (?:on|with)|switching|migrating|dropping|standardi[sz]ing|going to use)
  we(?:'re| are) (?:moving|keeping|cutting|killing|deprecating|replacing|postponing|freezing|not (?:going to|doing|supporting))
  we(?:'ll| will| won't|'re going to) (?!see|have to|need|talk|get|find|figure|try|come|deal|do (?:it|that)|be (?!using))\w+ \S+ \S+
  i(?:'ll| will) (?:go with|stick (?:with|to)) | (?:going|sticking) with | (?:the|our) plan is
  let's (?:go with|stick (?:with|to)|standardi[sz]e|settle on|switch (?:to|from)|adopt|lock in)
  let's (?:use|keep|drop) .*\b(?:for|instead|because|since)
  ${words(4)}(?:is|was|has been|got) (?:postponed|pushed|moved|rescheduled) (?:back )?to .*(?:${DATE}|\d)
  ${words(2)}(?:is|are) (?:out of scope|off the table|scrapped)
  (?:the|my|our) (?:\w+ )?${WORK_THING} will (?:be (?:in|told|written|set|called|hosted)|use|have|run on)`;

const FROM_NOW_ON = anyOf`
  .*\b(?:from (?:now|here|today|this point) on\w*|(?:going|moving) forward|henceforth) | in (?:the )?future
  for (?:all )?future \w+ | next time,? (?!i'll|i will|we'll|maybe)\w+ \S+`;

const ALWAYS = anyOf`
  (?:please |you (?:should|must) |make sure (?:to|you) )?(?:always|never|don't ever|do not ever) (?!\w+(?:[^e]ed|ing)\b|been\b|an? |the |\w+[^s]s\b)\w+ \S+`;

const FORM_OF_ADDRESS = anyOf`
  (?:please |you can |just |don't )?(?:call me(?! (?:back|at|when|crazy|later|old))|address me as|refer to me as)`;

const FIRM_TASTE = anyOf`
  ${I} (?:prefer|(?:can'?t|cannot) stand|hate|dislike|detest|loathe|(?:don'?t|do not|never|can'?t) (?:eat|drink))
  i(?:'ve| have) always (?:preferred|liked|loved|hated)
  my (?:all-time )?(?:favou?rite|preferred|go-to|preference)\b.* (?:is|are) | ${words(3)}(?:is|are) my (?:favou?rite|go-to)`;

const TASTE = anyOf`
  ${I} (?:like|love|adore|avoid|refuse to|(?:don'?t|do not)(?: really)? (?:like|care for|enjoy)|no longer \w+)
  ${I_AM} (?:not )?a (?:\w+ )?fan of | (?:not )?a (?:\w+ )?fan of | i(?:'d| would)(?: much)? (?:rather|prefer)(?! not to say| not\W*$)
  i (?:don't |never )?want (?:all|every|my \w+s|(?:your |any )?${words(1)}${OUTPUT})
  .*\b(?:(?:drive|annoy|bug|irritate) me|pet peeve)
  ${words(3)}(?:is|are) not for me | ${words(3)}(?:isn't|is not|aren't) (?:really )?my thing`;

const CUSTOM = anyOf`
  (?:i|we) (?:always|never|usually|normally|generally|typically|only) (?!\w+[^e]ed\b|said|got|get|have to|need|want to|thought|meant|saw|had|would|mess)\w+ \S+
  we (?:prefer|avoid|don't (?:allow|do)) | (?:(?:our|the|my|house|team|one) )*(?:\w+ )?(?:rule|convention|policy|style(?: guide)?)(?::| is| says)
  ${words(2)}\w+s (?:always|never) (?:go|live|use|start|end|get reviewed|come)`;

const RULE = anyOf`
  (?:whenever|(?:every|each|any) ?time) (?:you|i (?:ask|say|send|paste|share|give))
  when (?:you (?:write|answer|reply|review|explain|edit|give|suggest|generate|\w+ (?:my|me))|i (?:ask|say|paste))\b.*,
  when (?:writ|answer|review|explain|edit|translat|suggest|generat|recommend)ing\b.*,
  (?:all|every|each|no) ${words(4)}(?:must|should|has to|have to|needs?|requires?) | ${words(4)}(?:must|should) (?:always|never)
  ${words(2)}\w+s must | ${words(2)}${OUTPUT} (?:should|must|need to)
  (?:please )?(?:default to|no more|avoid(?! the\b)|stop (?:using|adding|saying|apologi[sz]ing|putting|asking|suggesting|ending|starting|telling)(?! the\b))
  (?:please )?${STYLE_VERB}\b.*\b(?:by default|always|in all|for all|in every|everywhere|at all times)
  (?:please )?(?:don't|do not) .*\b(?:any ?more|ever|anything you|(?:when|unless) (?:i|you)|without (?:asking|checking))
  (?:please )?(?:don't|do not|no) (?!.*\bthe\b)${words(4)}${OUTPUT} | ${words(2)}${OUTPUT} only
  (?:please )?keep (?:your|all|my) ${words(1)}${OUTPUT}`;

const VITAL = anyOf`
  (?:${I_AM}|i(?:'ve| have) been) ${words(2)}${CONDITION} | i can't have (?:gluten|dairy|nuts|sugar|caffeine|alcohol)
  i(?:'ve| have| suffer from| was diagnosed with)(?: got)? ${words(3)}${ILLNESS}
  my ${words(2)}(?:has ${words(3)}${ILLNESS}|is ${words(1)}${CONDITION})
  my ${words(2)}${REFERENCE}:?(?= .*[\d*[]) | (?:the )?${REFERENCE}(?: is|:)
  my (?:full |first |last )?name(?:'s| is) | i go by`;

const IDENTITY = anyOf`
  ${WE} (?:live(?! for| and learn)|reside|grew up|was born|(?:moved|relocated) (?:to|from|back)(?! the (?:next|other|new|last)))
  ${I} (?:work (?:at(?! it)|for|as|in|from|remotely|nights|(?:part|full)[ -]time)|teach|speak|majored|graduated)
  ${I} (?:started (?:a new job|working)|got (?:married|engaged|promoted))
  ${I_AM} (?:(?:originally )?from|based (?:in|out of)|living in|located in|\d\d(?: years old|(?=,| and|\W*$))|working (?:at|for|as)|a native)
  ${I_AM} (?:in|on) (?:the )?(?:\S+ time ?(?:zone)?|utc|gmt|[cemp][sd]t|cet)
  ${I_AM} an? (?!bit|little|lot|big|huge|total|complete|disaster|loser|monster)${words(3)}${OCCUPATION}
  i(?:'m| am) the ${words(2)}${OCCUPATION} (?:of|at|for|on)
  ${WE} (?:have|own|adopted|got|have got) (?:(?:an?|one|two|three|four|five|\d+) ${words(3)})?${RELATIVE}(?! (?:pic|photo|video|image|question))
  i(?:'ve| have) (?:lived|worked|been (?:an?|living|working (?:at|as|for|in)))
  my ${words(2)}${OWN_DETAIL}(?: number| address)? (?:is|are)(?! (?:so|too|being|not|\w+ing|dead|full|an? (?:idiot|jerk|nightmare))\b)
  i .*\bfor a living | as an? ${words(2)}${OCCUPATION},? i
  \w+ (?:is|isn't|is not) my (?:first|second|native) language`;

const CIRCUMSTANCE = anyOf`
  my ${words(2)}${RELATIVE}(?:'s \w+)?(?:,? \w+,?| and i)? (?:is|are)(?! (?:so|too|being|\w+ing|asleep|here|home|mad|angry)\b)
  my ${words(2)}${RELATIVE}(?:,? \w+,?| and i)? (?:has|have|lives?|works?|turns|turned|starts|goes to|loves|hates|can't (?:eat|have)|doesn't eat|was born)
  ${I} (?:own|drive an?|run an?|manage|lead|maintain|study|play(?! with)|wear|use(?! the following)|code in|commute|volunteer|coach|rent)
  ${I} (?:write (?:in|for|under|${words(2)}(?:novels|fiction|stories|books|poetry))|take ${words(2)}for|(?:quit|gave up) \w+ing|work (?:with|on)(?! it))
  ${I} (?:don'?t|do not|can'?t) (?:drive|own|speak|smoke|swim|use|work (?:on )?\w+(?:days|ends)|have (?:an? |any )?(?:car|licen[sc]e|oven|kids|children|pets))
  ${I} have (?:an? \S+ degree|a (?:phd|master's|degree)|\w+ years)
  ${I_AM} (?:learning|studying|training for|preparing for|new to|a beginner|afraid of|scared of|doing (?:a|my) (?:phd|master's))
  ${I_AM} on (?:an? )?(?:${words(2)}(?:diet|plan|leave)|mac\w*|windows|linux|ubuntu)
  i(?:'ve| have) been \w+ing .*\b(?:years|months|since) | i (?!\w+ed\b|get|keep|see|have to|work at it)\w+ .*\b${HABIT}`;

const WORK_FACT = anyOf`
  (?:(?:the|our|my|this|all) ${words(2)})?${WORK_THING}(?:'s \w+)?(?: \w+)? (?:only |always |all |still )?${STATIVE}
  our ${words(3)}(?:(?:is|are)(?! (?:so|too|not|still|\w+ing)\b)|has|have|${STATIVE})
  (?:my|the) (?:protagonist|main character|narrator|villain|antagonist|hero(?:ine)?|deadline|budget|target audience)(?:'s \w+|,? \w+,?)? (?:is|has|\w+s)
  \w+, (?:the|my) (?:protagonist|main character|narrator|villain|antagonist|hero(?:ine)?|detective), \w+
  (?:(?:in|on|at|for) (?:this|our|my|work)[^,]{0,20}? )?we${ADVERBS} (?:use|deploy|host|run (?!into)\w+|store|keep|release|ship|support|follow|track|sell|serve|bill|charge|meet)
  we (?:don't (?:use|support)|no longer \w+) | we(?:'re| are) (?:using|an?|based|(?:still )?on \w+ \d+)
  (?:i'm|i am|we're|we are)${ADVERBS} (?:writing|building|developing|working on) (?:an?|my|our) ${words(4)}(?:novel|book|memoir|thesis|screenplay|app|game|startup|platform|series|saas|tool)
  ${words(2)}is (?:our|my) ${words(2)}(?:${OCCUPATION}|${RELATIVE}|boss|contact)
  (?!who|which|that|code|function)\w+ (?:is (?:in charge of|responsible for)|owns|manages|leads the|maintains|approves|reviews|signs off|handles (?:all|our))`;

const WEAK_TASTE = anyOf`
  i (?:really |quite )?(?:enjoy|tend to|lean towards?|(?:kind of|sort of|kinda|quite) (?:like|prefer))
  ${I_AM} (?:into|fond of|partial to) | (?:please )?${STYLE_VERB}\b(?! the\b).*\b${OUTPUT}
  .*\b(?:works? (?:better|best) for me|suits? me|(?:is|are) (?:nicer|better|easier to read) than)`;

const TRIFLE = pattern`\b${anyOf`
  see you | talk | get back | be back | try (?:it|again) | look at | sleep | bed | nap | a (?:\w+ )?break | grab | for (?:lunch|dinner) | nothing
  stay (?:in|home) | give up`}\b`;

export const ENGLISH_SHAPES: Shape[] = [
  shape("todo", 0.85, REMINDER),
  shape("decision", 0.85, DECIDED, { unless: TRIFLE }),
  shape("decision", 0.75, CHANGED_COURSE, { unless: TRIFLE }),
  shape("preference", 0.85, FORM_OF_ADDRESS, { personal: true }),
  shape("preference", 0.85, FROM_NOW_ON),
  shape("fact", 0.9, VITAL, { personal: true }),
  shape("preference", 0.8, ALWAYS),
  shape("preference", 0.8, FIRM_TASTE, { personal: true }),
  shape("preference", 0.7, TASTE, { personal: true }),
  shape("preference", 0.75, CUSTOM, { unless: TROUBLE }),
  shape("preference", 0.7, RULE),
  shape("fact", 0.85, IDENTITY, { personal: true, unless: TROUBLE }),
  shape("todo", 0.7, COMMITMENT, { unless: TRIFLE }),
  shape("fact", 0.75, CIRCUMSTANCE, { personal: true, unless: TROUBLE }),
  shape("fact", 0.7, WORK_FACT, { unless: TROUBLE }),
  shape("preference", 0.55, WEAK_TASTE),
];
