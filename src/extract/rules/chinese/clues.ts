import { anyOf, pattern } from "../../../domain/patterns.js";
import type { Clues } from "../language.js";
import { DATE, ILLNESS, OUTPUT, RELATIVE, TROUBLE, WORK_THING } from "./words.js";

const MOMENT = anyOf`
  今[天晚早] | 昨[天晚] | 刚(?!入|搬|毕业) | 等[会下] | 那会 | 一会 | 马上 | 正在 | 终于 | 突然 | 还没 | 在(?:[吃看听等忙跑]|下[雨雪]|开会|路上) | 迟到
  返回 | bug | 异常 | [45]0\d | 起来了 | 好了[。.]?$ | 完了[。.]?$ | 忘了 | [发写弄搞]错 | 试试 | 看看`;

const OPINION = anyOf`
  好[^,。 ]{1,2}[啊呀] | 真(?!实) | 太[^,。 ]{1,3}(?:了|[。]?$) | 挺 | 不错 | 很[好棒有美难开重]|看起来 | 想(?!好) | 觉得 | 感觉 | 希望 | 相信
  谢 | 抱歉 | 不好意思 | 不懂 | 不明白 | 我的天 | 随便 | 一种 | 我会`;

const OTHERS = anyOf`年轻人 | 大家都 | 很多人 | 人们 | 同事 | (?<![男女])朋友 | 邻居 | 以前 | 小时候 | 你(?:写|给|说|发|的|好|是|真)`;

export const CHINESE_CLUES: Clues = {
  against: pattern`${TROUBLE.source}|${MOMENT}|${OPINION}|${OTHERS}|[!啊呀]$|^(?:请|把|[加删改换写做用查找列将])`,
  speaker: /我|咱|本人|家里|组里/,
  lasting: pattern`${anyOf`每 | 从小 | 长期 | 常年 | 多年 | 一直 | 天生 | 业余 | 固定 | 平时 | [岁年] | 只[有能] | 都[是在] | 不[能让]`}`,
  subject: pattern`${WORK_THING}|${OUTPUT}|${RELATIVE}|${ILLNESS}|${anyOf`
    方案 | 需求 | 功能 | 视角 | 权限`}`,
  kinds: [
    ["todo", pattern`${DATE}[^,]{0,10}(?:记得|(?<![觉懂])得把|要把|还[要得])`],
    [
      "decision",
      pattern`${anyOf`
        作废 | 砍掉 | 放弃 | 搁置 | 冻结 | 不(?![吃喝说聊管行对见动转])[^,。 ]{1,2}了 | 迁[到往] | 定了 | 定下 | 同意 | 批准 | 沿用 | [不只]做
        (?:聊|谈|商量|讨论|权衡|对比|评估|考虑)(?:过了?|了|下来|完) | 最[后终]还是 | 还是[用选]`}`,
    ],
    [
      "preference",
      pattern`${anyOf`
        偏[爱好] | [都全](?:要|得|用|写|别|不要|不能) | 只[用写] | 不[能许准][用碰吃有] | 不要(?:出现|用|写|超过)
        [吃喝受]不了 | 最烦 | 尽量 | 最好别 | 优先 | 忌 | 控制在 | 反感 | 必须 | 宁[可愿]`}`,
    ],
  ],
};
