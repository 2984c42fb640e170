import { anyOf, pattern } from "../../../domain/patterns.js";
import type { Language } from "../language.js";
import { ENGLISH_CLUES } from "./clues.js";
import { ENGLISH_SHAPES } from "./shapes.js";

const FILLER = anyOf`
  (?:ok(?:ay)?|alright|sure|fine|oh|well|yeah|yes|no|nope|right|great|good|cool|thanks|thank you|sorry|look|listen|hmm+|again)(?=[,:!])
  (?:hi|hello|hey)(?: there| claude)? | ok(?:ay)? | oh | and | but | so | also | plus | actually | anyway | honestly | personally
  by the way | btw | (?:just )?fyi | (?:just )?so you know | for (?:context|reference|background) | heads[ -]up | p\.?s\.?
  one more thing | (?:quick )?(?:update|correction|context|background)(?=:) | to be clear | note that | pls | plz | as you know
  (?:as|like) i (?:said|mentioned|told you)(?: before| earlier)?`;

/** What may stand before the verb of a request: who is asked, how politely and how firmly. */
const ASKING = anyOf`
  (?:can|could|will|would) (?:you|u) | i(?: want| need| would like|'d like) you to | you (?:should|must|need to|have to)
  (?:make|be) sure (?:to|you) | (?:it's|it is) important (?:to|that you) | (?:one|another|a|some) ?(?:more )?thing to | so you
  try to | just | always | also | do | now | please | pls | kindly`;

/** "Remember when we met" and "remember that time" look back, and ask for nothing. */
const LOOKING_BACK = anyOf`(?:when|how|what|where|who|why|if)\b(?!.*(?::|\byou\b.* to )) | me\b | th(?:e|at) (?:time|day|last)\b`;

const KEEP = anyOf`
  remember(?! ${LOOKING_BACK}| ?[({=]) | (?:keep|bear) (?:this |that )?in mind | (?:don'?t|do not|never) forget(?! (?:about|it)\b)
  (?:make a|take) note(?: of)? | note(?=:| this| down)(?: down)? | (?<=please )note | note to self | for future reference | for the record
  memori[sz]e | (?:save|store|add|commit) (?:this )?(?:to|in) (?:your )?memory | (?:save|store)(?= this:) | (?:write|jot) this down | important(?=:)`;

const AUXILIARY = anyOf`am | is | are | was | were | does | did | can | could | would | will | should | shall | has`;

const QUESTION = anyOf`
  (?:what|why|how|where|who|which|when)(?:'s|'re| ${AUXILIARY}| do| about| if| to| much| many| long| come)
  (?:what|which) \w+ (?:${AUXILIARY}|do) | (?:${AUXILIARY}|do|have|don't)(?:n't)? (?:i|you|we)
  (?:is|are|does|did|can|could|would|should)(?:n't)? (?:it|there|this|that|these|those|the|my|our|they|he|she)
  any (?:ideas?|tips|suggestions|recommendations|advice|thoughts) | i(?:'m| was| am)? wonder(?:ing)?`;

const TASK_VERB = anyOf`
  fix | add | remove | delete | update | change | rename | move | run | rerun | check | look | read | open | show | tell | give
  help | explain | write | rewrite | draft | create | make | build | implement | refactor | debug | find | search | list | try
  suggest | recommend | plan | summari[sz]e | translate | review | test | commit | push | revert | install | generate | send
  continue | go ahead | cancel | book | compare | convert | take a look | let me know | see | track`;

const REAL_THING = anyOf`
  project | repo\w* | codebase | app | service | team | company | book | novel | story | series | blog | account | machine
  laptop | year | quarter | month | week | weekend | semester | summer | winter | spring | autumn | fall | sprint | \w+day`;

export const ENGLISH: Language = {
  filler: pattern`^(?:${FILLER}(?![\w'])[ ,:!—–-]*)+`,
  remember: pattern`^(?:${ASKING},? ){0,4}${KEEP}\b
    (?: (?:this|that|these|the following)(?: \w+)?(?=:|,|\W*$)| that\b(?!'s| is\b)| to\b)?(?: for (?:later|next time|the future))?[ ,:—–-]*`,
  rememberThat: pattern`^(?:${ASKING} ){0,3}(?:(?:remember|note|don'?t forget)(?: (?:that|this|it))?|(?:keep|bear) (?:that|this|it) in mind)
    (?: for (?:later|next time|the future)| please| from now on)?[.! ]*$`,
  rememberLast: pattern`(?<!\b(?:i|you|we|they|to|not|never|even|still|always|can|will|do)|n'?t|'ll) (?:please |pls )?remember (?:that|this)[.!]*$`,
  question: pattern`^${QUESTION}\b`,
  tagQuestion: pattern`^(?:right|correct|no|yes|remember|(?:is|are|do|does|did|was)(?:n't)? (?:i|it|we|they|you))\?`,
  request: pattern`^(?:(?:please|now|just|then|let's) )*${TASK_VERB}\b|^i(?: need| want|'d like| would like) (?:help|you to|some|a |an |to know)`,
  pleasantry: pattern`^${anyOf`thanks\b.{0,20} | thank you.{0,20} | please | lol | haha+ | ok(?:ay)? | by the way | btw | fyi | got it`}\W*$`,
  unspoken: [
    [
      pattern`^(?:just |still |really |finally |recently )?${anyOf`
        can't (?:stand|eat|drink|have) | hate | prefer | live in | grew up | moved (?:to|from) | work (?:at|as) | promised
        (?:have|need) to | gotta | switched | chose | went with | settled on | ended up | don't (?:like|drive|drink) | adopted an?`}\b`,
      "i ",
    ],
    [/^would (?:much )?(?:rather|prefer)\b/, "i "],
    [/^been\b/, "i've "],
    [/^(?:allergic|based in|originally from|vegan|vegetarian|training for)\b/, "i'm "],
    [/^(?:wife|husband|son|daughter|m[ou]m|dad|kid)\b/, "my "],
  ],
  idiom: /^(?:it|that)(?:'s| is) (?:settled|decided|final|official)/,
  standing: pattern`\b${anyOf`
    from (?:now|here|today|this point) on\w* | (?:going|moving) forward | in (?:the )?future | henceforth | always | never
    whenever | (?:every|each|any) ?time | by default | as a rule | next time | ever again | any ?more`}\b`,
  oneOff: pattern`\b${anyOf`
    for (?:now|the moment) | this (?:time|once) | just (?:this )?once | right now | (?<!from )here | above | below | attachment | yet | later | line \d+
    (?:in|for) this (?:case|one|reply|answer|message|chat|conversation|session|file|function|test|pr|commit|email|paragraph)`}\b`,
  vetoes: [
    [
      "hypothetical",
      pattern`^${anyOf`
        if(?! (?:you|i) (?:ever|ask|say|are unsure|don't know)|.*\b(?:always|never)\b) | what if | suppose | supposing | imagine | assum(?:e|ing)
        (?:let's )?say | pretend | hypothetically | in theory | for (?:example|instance) | i wish | ideally`}\b
        |\b(?:if i (?:were|was|had)|would have|someday|one day|in my dream|i dream(?:ed|t))\b`,
    ],
    [
      "undecided",
      pattern`\b${anyOf`
        (?:haven't|have not|hasn't|not|never) (?:yet |really )?decided | can't decide | undecided | not sure | no idea | whether
        (?:don't|can't|do not) (?:know|remember) (?:if|why|how|what|where) | torn between | (?:thinking (?:about|of)|considering) \w+ing
        maybe (?:we|i) (?:should|could|can|will) | (?:we|i) (?:might|could)`}\b`,
    ],
    [
      "someone else's words",
      pattern`\b${anyOf`
        (?:he|she|they|you|someone|people|it|docs?|article|error|readme|message|friend|colleague|coworker) (?:\w+ )?(?:says?|said|claims?|wrote|told me|thinks?)
        according to | (?<!\b(?:i|we) )(?:said|says|suggested) (?:that|we|i|to) | i (?:heard|read) (?:that|somewhere) | as the saying`}\b`,
    ],
    ["not meant", pattern`\b(?:just kidding|jk|joking|yeah right|lol|lmao|ha(?:ha)+|ugh+)\b|/s$`],
    [
      "asks not to remember",
      pattern`\b(?:(?:don't|do not|no need to) (?:remember|save|memori[sz]e) (?:this|that|it)|off the record)\b|^forget\b`,
    ],
    [
      "a passing remark",
      pattern`\b${anyOf`
        never ?mind | you never know | never say never | as always | always (?:the way|something) | better late | (?:hate|love) (?:mon|fri)days
        (?<!ha[sd] )never (?:thought|knew|heard|seen|expected|realized|realised|understood|gonna|going to|again\W*$) | never know | always (?:thought|wondered|forget\w*|wanted)
        (?:love|like|hate) (?:you|your|how|what you|where|to (?:say|ask|admit|bother)|the way|the idea|the sound|my life) | call it a (?:day|night)
        (?:i'm|i am|i feel|feeling) (?:\w+ )?(?:tired|bored|sad|happy|excited|frustrated|exhausted|hungry|sleepy|confused|stuck|annoyed)`}(?!\w)`,
    ],
  ],
  dangling: pattern`^(?:it|they|he|she|his|her|their|its)\b
    |^(?:this|that|these|those)\b(?! ${REAL_THING}\b)
    |^(?:\S+ ){1,6}(?:(?:this|these|those)\b(?! ${REAL_THING}\b)|that(?: one| way| again| \w+)?\W*$)
    |^(?:(?:i|we|let's|please|always|never|don't|really|decided|to|from now on,?|will|we'll|i'll|go|should) )+\w+ (?:it|them|him)\b(?! when)
    |\b(?:the (?:first|second|third|last|other|former|latter)(?: (?:one|option|version|approach|idea)|(?=\W*$))|the (?:other|wrong) \w+|(?:of|with) it|you (?:gave|sent|wrote)|the (?:former|latter)|(?<=^(?:\S+ ){1,4})the (?!only)\w+ one|option [a-d1-4]|your (?:idea|suggestion|approach|plan|version))\b`,
  continuation: pattern`^(?:(?:his|her|its|their) names? (?:is|are)|(?:he|she|they)(?:'s|'re| is| are| has| lives?| works?)|it(?:'s| is) (?:called|named))\b`,
  reason: pattern`^(?:(?:mainly|mostly|that's|this is|it's) )?(?:because|since|the (?:main )?reason|reason|that way|this way|otherwise)\b
    |\b(?:too \w+|cheaper|faster|simpler|easier|safer|smaller|slower|overkill|(?:more|less) \w+|(?:we|i) (?:need|already)|kept \w+ing|can't|couldn't|doesn't|didn't|saves|avoids)\b`,
  hedge: pattern`\b${anyOf`maybe | perhaps | probably | i (?:think|guess|suppose|believe) | (?:kind|sort) of | kinda | might | leaning | possibly | somewhat`}\b`,
  today: pattern`\b(?<!from |starting |as of )(?:today|tonight|this (?:morning|afternoon|evening))\b`,
  passing: pattern`\b${anyOf`
    (?:this|next) (?:week|weekend|month|sprint|\w+day) | tomorrow | currently | at the moment | for now | temporarily | these days | lately
    until | working on | deadline | due | (?:order|ticket|tracking|booking|case) (?:number|id|no)`}\b`,
  shapes: ENGLISH_SHAPES,
  clues: ENGLISH_CLUES,
};
