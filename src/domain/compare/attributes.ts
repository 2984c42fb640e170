import { anyOf, everywhere, pattern } from "../patterns.js";
import { termsOf } from "./terms.js";

/** Something of which its owner has only one at a time, so that a new value retires the old one. */
export interface Attribute {
  /** The owner and the attribute. The speaker is left out, however they were named. */
  name: string;
  /** `label` is an attribute, such as a name or a favourite, that any words at all can be the value of. */
  type: "home" | "employer" | "job" | "label" | "setting";
  value: string[];
  /** The value as it was written, folded. */
  words: string;
}

export function readAttribute(clause: string): Attribute | undefined {
  const text = clause.replace(WHEN, " ").replace(/ +/g, " ").trim();
  for (const [attribute, shape] of SHAPES) {
    const { owner = "", value } = shape.exec(text)?.groups ?? {};
    if (!value || ONE_OF_MANY.test(owner)) continue;
    const name = [...termsOf(owner), attribute].join(" ");
    const terms = termsOf(value);
    if (terms.length > 0 && !`${name} ${terms.join(" ")}`.split(" ").includes("not"))
      return { name, type: typeOf(attribute, owner), value: terms, words: value.trim() };
  }
  return undefined;
}

function typeOf(attribute: string, owner: string): Attribute["type"] {
  if (attribute === "home" || attribute === "employer" || attribute === "job") return attribute;
  return attribute !== "is" || LABEL.test(owner) ? "label" : "setting";
}

/** "My friend's name" has as many values as one has friends. */
const ONE_OF_MANY = pattern`\b${anyOf`
  friend | colleague | coworker | neighbou?r | client | customer | student | (?<!main )character | cat | dog | pet
  son | daughter | kid | child | sister | brother | cousin | aunt | uncle | niece | nephew`}\b
  |${anyOf`朋友 | 同事 | 同学 | 邻居 | 客户 | 学生 | 配角 | 角色 | 猫 | 狗 | 儿子 | 女儿 | 孩子 | [哥姐弟妹叔舅姨]`}`;

const LABEL = /\bfavou?rite\b|\b(?:name|title)$|最喜欢|最爱|名字?$|标题$/;

const WHEN = everywhere(pattern`\b${anyOf`
  now | currently | just | recently | last (?:week|month|year) | this (?:month|year) | these days | new(?= [a-z]+ (?:is|number|address))`}\b
  |${anyOf`现在的? | 目前的? | 已经? | 又 | 刚刚? | 最近 | 上个?[周月] | 去年 | 今年 | 新的?(?=手机|电话|邮箱|地址)`}`);

/** Not here: order numbers, allergies, hobbies, friends, pets and whatever else one can have several of. */
const SINGLE_ENGLISH = anyOf`
  name | age | birthday | address | e-?mail | (?:phone|mobile)(?: number)? | time ?zone | job title | title | salary | rent
  manager | boss | employer | landlord | ceo | cto | lead | owner | budget | deadline | due date | (?:launch|release) date
  limit | timeout | port | length | size | width | weight | price | rate | target | threshold | quota | ttl | period | version
  interval | duration | expiry | retention | capacity
  editor | shell | database | package manager | licen[sc]e | font | theme | region | url | domain | branch | tense
  (?:favou?rite|default|preferred|primary|main|current) [a-z]+(?: [a-z]+)?`;
const SINGLE_CHINESE = anyOf`
  名字 | 姓名 | [笔书]名 | 年龄 | 生日 | [地住]址 | 邮箱 | 手机号码? | 电话(?:号码)? | 时区 | 职位 | 工资 | 月薪 | 房租
  老板 | 经理 | 上司 | 负责人 | 预算 | 截止(?:日期|时间)? | (?:上线|发布|交稿)(?:日期|时间) | 标题
  [上下]限 | 限[制流] | 超时(?:时间)? | 端口号? | 长度 | 字数 | 尺码 | 体重 | 价格 | 定价 | 阈值 | 有效期 | 版本号?
  间隔 | 容量
  编辑器 | 数据库 | 包管理器 | 许可证 | 字体 | 域名 | 分支 | 视角 | (?:最喜欢|最爱|默认|首选|主力)的?[^是为]{1,6}`;

const SHAPES: [attribute: string, shape: RegExp][] = [
  [
    "home",
    pattern`^(?<owner>.*?)\b(?:(?:is|am|are) )?(?:lives?|living|resides?|based|settled) in (?<value>.+)`,
  ],
  [
    "home",
    pattern`^(?<owner>.*?)\b(?:ha(?:s|ve) )?(?:moved|relocated)(?: from .+?)?(?: back)? to (?<value>.+)`,
  ],
  [
    "home",
    pattern`^(?<owner>.*?)(?:(?:居住|定居|生活|常住|住|家)在|(?:从.+?)?搬家?[到去回来]了?|定居|住(?!在))(?<value>.+)`,
  ],
  [
    "employer",
    pattern`^(?<owner>.*?)\b(?:(?:is|am) )?(?:works?|working|employed) (?:at|for|by) (?<value>.+)`,
  ],
  ["employer", pattern`^(?<owner>.*?)(?:在|跳槽[到去]了?)(?<value>.+?)(?:工作|上班|任职)了?$`],
  ["employer", pattern`^(?<owner>.*?)(?:跳槽[到去]|入职|就职于|任职于)了?(?<value>.+)`],
  ["employer", pattern`^(?<owner>.*?)\b(?:left .+ and joined|started (?:a new job|working) at) (?<value>.+)`],
  ["job", pattern`^(?<owner>.*?)\bworks? as (?<value>.+)`],
  ["age", pattern`^(?<owner>.*?)\b(?:(?:is|am|turned) )?(?<value>\d+) years old$`],
  ["age", pattern`^(?<owner>.*?)(?<value>[\d一二两三四五六七八九十]+) ?岁了?$`],
  ["nickname", pattern`^(?:call me |(?:prefers?|wants?) to be called |go(?:es)? by |请?叫我)(?<value>.+)`],
  ["name", pattern`^name is (?<value>.+)`],
  [
    "name",
    pattern`^(?<owner>|主角|主人公|[男女]主角?)的?(?:名字[叫是]|名?叫|改名[叫为])(?![了人我你他她])(?<value>.+)`,
  ],
  [
    "is",
    pattern`^(?<owner>.*?\b${SINGLE_ENGLISH})(?: is|:| (?:has )?(?:been )?(?:changed|moved) to) (?<value>.+)`,
  ],
  [
    "is",
    pattern`^(?<owner>.*?${SINGLE_CHINESE}) ?(?:[改换变][成为到用]了?|[是为:]|定[在为]|设为|[使采]?用(?!于))(?<value>.+)`,
  ],
];
