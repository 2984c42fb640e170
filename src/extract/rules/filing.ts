import { fold } from "../../domain/fold.js";
import type { Kind } from "../../domain/memory.js";
import { anyOf, pattern } from "../../domain/patterns.js";
import { CHINESE } from "./chinese/grammar.js";
import { languageOf } from "./classify.js";
import { CUES, SUBJECTS } from "./lexicon.js";

interface Filing {
  topic: string;
  cues: string[];
  personal: boolean;
}

/** Where a folded statement goes and the words by which it may be asked for, in its own language. */
export function fileUnder(
  plain: string,
  said: { kind: Kind; personal: boolean },
  topics: string[],
  heading?: string,
): Filing {
  const side = languageOf(plain) === CHINESE ? "chinese" : "english";
  const subject = SUBJECTS.find(({ words }) => words.test(plain));
  const fallback = said.kind === "fact" && said.personal ? ABOUT_ME : BY_KIND[said.kind];
  const names = subject ?? fallback;
  const known = (name: string) => topics.find((topic) => fold(topic) === fold(name));
  const topic =
    (heading && (known(heading) ?? heading)) ||
    (namedTopic(plain, topics) ??
      [...names[side], ...names.chinese, ...names.english].map(known).find(Boolean) ??
      names[side][0]);
  const cues = CUES.filter(({ words }) => words.test(plain)).flatMap((entry) => entry[side]);
  const isAboutThePerson =
    subject?.isWork && said.kind === "fact"
      ? said.personal && /^(?:i|my)\b|^我(?!们)/.test(plain)
      : said.personal;
  return {
    topic,
    cues: [...new Set(cues)].filter((cue) => !plain.includes(cue) && cue !== fold(topic)).slice(0, MOST_CUES),
    personal: isAboutThePerson && !THIS_WORK.test(plain),
  };
}

const MOST_CUES = 5;

/** A taste that is said of the work in hand may not hold in other work. */
const THIS_WORK = pattern`\b(?:this|the|our) (?:\w+ )?${anyOf`project | repo(?:sitory)? | monorepo | codebase | novel | manuscript`}\b
  |\b(?:this|our) (?:\w+ )?${anyOf`app | service | package | library | team | book | story | series`}\b
  |(?:这[个本部篇套]?|本|我们的?)${anyOf`项目 | 仓库 | 代码库 | 应用 | 服务 | 团队 | 书 | 小说 | 故事 | 系列 | 专栏 | 稿`}`;

type Names = Record<"english" | "chinese", [string, ...string[]]>;

const ABOUT_ME: Names = {
  english: ["About me", "Profile", "Personal"],
  chinese: ["个人信息", "关于我", "个人"],
};

const BY_KIND: Record<Kind, Names> = {
  fact: { english: ["Notes", "Facts"], chinese: ["备忘", "笔记"] },
  preference: { english: ["Preferences"], chinese: ["偏好", "喜好"] },
  decision: { english: ["Decisions"], chinese: ["决策", "决定"] },
  todo: { english: ["To do", "Todo", "Tasks"], chinese: ["待办", "待办事项"] },
};

/** The longest known topic whose name the statement uses. */
function namedTopic(plain: string, topics: string[]): string | undefined {
  const words = ` ${plain.replace(/[^a-z\d+#]+/g, " ")} `;
  const isNamed = (topic: string) => {
    const name = fold(topic);
    return (
      name.length > 1 &&
      (/\p{Script=Han}/u.test(name) ? plain.includes(name) : words.includes(` ${name.replaceAll("-", " ")} `))
    );
  };
  return topics.filter(isNamed).sort((a, b) => b.length - a.length)[0];
}
