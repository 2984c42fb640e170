import { anyOf, pattern } from "../../../domain/patterns.js";
import { type Shape, shape } from "../language.js";
import {
  ADVERBS,
  DATE,
  FROM_NOW_ON,
  I,
  ILLNESS,
  NUMBER,
  OCCUPATION,
  OUTPUT,
  OWN_DETAIL,
  REFERENCE,
  RELATIVE,
  STATIVE,
  TROUBLE,
  WORK_THING,
} from "./words.js";

/** Up to that many characters of the same clause. */
const any = (most: number) => `[^,]{0,${most}}`;
const END = "(?:[,。.!]|$)";

const REMINDER = anyOf`(?:待办(?:事项)?|todo): | (?!.*(?:以后|每次|谢))${any(14)}提醒我(?!了)..`;

const COMMITMENT = anyOf`
  ${any(6)}${DATE}${any(10)}(?:(?<![不主只需])要|需要|(?<![觉记懂])得|必须|打算|计划|准备|记得|前${any(8)}[交完发给])[^,]{2}
  我们?还?(?:要|得|需要|必须|打算|计划|答应)${any(10)}${DATE}.. | 我答应了?(?!你).{4} | ${any(8)}前记得.{3}
  我?${DATE}${any(10)}(?:出差|面试|考试|体检|复[诊查]|手术|交稿|上线|答辩|搬家|婚礼|到期) | ${any(8)}${DATE}${any(4)}(?:到期|截止)`;

const DECIDED = anyOf`
  (?:.*(?:我们?|咱们|团队|公司|大家|组里|会上|最[终后]|已经?|[论量估虑]后|一下|下来))?(?:还是|最[终后]|已经?|一致)?(?:决定|敲定|商定|说好|约定|选定|确定[用了采使]|选择了|拍板)(?![权性])..
  (?:最终)?(?:结论|决定|方案)(?:是|:) | (?:就这么定|定|定下来|我想好|我?决定)了[,:].{4}`;

const CHANGED_COURSE = anyOf`
  .*(?:改用|弃用|不再(?:使?用|支持|维护)|统一(?:使?用|采用|改|放|走)|(?<![设固绑锁])定[为在]|就定|最[终后](?:还是)?(?:选|用|采用))
  (?:我们|咱们|团队).{0,12}(?:[换改]成|迁移?到|切换?到|放弃|砍掉|选了|选用|就用|打算用|不做)
  (?!把).{2,10}(?:就用|选用|还是用).. | 每[章篇].*改[成为] | [^,把]{2,8}(?:改|推迟|提前|延期|挪)到${any(4)}(?:${DATE}|${NUMBER}点)
  [^,我]{2,10}(?:不做|不上|砍掉)了,.{4}`;

const FORM_OF_ADDRESS = anyOf`(?:以后|请|你|可以|就|直接|别|不要){0,3}(?:叫我|称呼我)(?![去来做写])`;

const STANDING_ORDER = anyOf`.*?${FROM_NOW_ON}.{3} | 下次.*(?:不要|别|记得|请|先)`;

const FIRM_TASTE = anyOf`
  ${I}(?:(?:更|最|比较)(?:喜欢|爱|倾向)|偏[好爱]|倾向|(?:最|很|特别|非常)?(?:讨厌|反感|受不了)|习惯(?!了)|宁[愿可]).
  ${I}(?:(?:从来?)?不(?:能|太|怎么)?[吃喝](?!了)|[吃喝]不[了惯]). | ${I}(?:吃素|忌口)`;

const TASTE = anyOf`
  ${any(6)}${I}(?:很|特别|非常|超级?|不太?|不是很|一向|只)?(?:喜欢|爱[吃喝看听用玩]). | 我[^,们]{1,8}(?:喜欢|习惯|偏好)[^。]{2}
  (?:比起|相比).*(?:喜欢|倾向) | ${any(6)}我(?:一般(?!般)|通常|平时|向来|一向|从来?不|[只都][用喝吃看坐选买穿]).. | 我希望(?:你|回[答复]|代码|所有|文章)
  我[写做]${any(6)}(?:从不|不用|只用|都用|一般|通常)..`;

const RULE = anyOf`
  .*(?:一律|严禁|禁止(?!了)|(?:永远|千万|绝对|任何时候|任何情况下)都?(?:不要|别|不能)|必须(?:使?用|有|写|先|经过|通过|带|加))
  请?(?:始终|总是|务必|默认|优先)(?:使?用|以|保持|先) | (?:不要|别)(?:再|老是?|总是?|动不动)[^,]{2}
  .*(?:所有|每[次个章篇段条]|凡是|任何).*(?:都[要得用必不需先]|必须|不[要得能超]|控制在|要先|请|记得) | 每[章篇].*${NUMBER} ?字
  (?:写|回[答复]|给我|跟我|和我|帮我|提交|解释|翻译|推荐|改)${any(10)}(?:时|的时候),?(?:请|要|不要|别|先|用|尽量|记得|都)
  .{0,6}(?:规[范则矩]|约定|原则)(?:是|:) | ${any(6)}${OUTPUT}${any(6)}(?:不要|别|不用|都[用要]) | 请?(?:不要|别)${any(8)}${OUTPUT}`;

const VITAL = anyOf`
  (?:我${any(14)}|对[^,]{1,12})过敏 | ${I}(?:患有|得了|有|确诊了?|是)?[^,的]{0,6}${ILLNESS} | ${I}(?:怀孕|是?素食)
  (?:我的?)?${any(4)}${REFERENCE} ?[是为:]? ?(?=[a-z\d#*[]) | 我(?:叫(?![了你他她]|外卖|车)|姓|的名字[叫是])`;

const IDENTITY = anyOf`
  (?:我们?家?|本人)${ADVERBS}(?:住在?(?![院了手])|居住|定居|常驻|坐标|来自|出生|毕业于|就职|任职|从事|(?:从.{2,6})?搬家?[到去来]|跳槽|入职)
  (?:我们?家?|家里)${ADVERBS}(?:养[了着有]|养的?[猫狗]|有 ?(?:${NUMBER})? ?[个只条对]${any(8)}${RELATIVE}) | 我家在
  ${I}${NUMBER} ?岁 | 我今年 ?${NUMBER}了?${END}
  ${I}在[^,]{1,16}(?:工作|上班|任职|上学|读[书研博大]|生活|长大|定居|教书|[做当]${any(8)}${OCCUPATION})
  ${I}是(?![说想要不在真])${any(16)}${OCCUPATION}${END} | ${I}是[做搞学教]
  我的?${any(4)}${OWN_DETAIL} ?(?:[是为叫:]|在(?!哪)|\d|[改换]成)`;

const CIRCUMSTANCE = anyOf`
  我们?家?的?[大小]?${RELATIVE}${any(6)}(?:叫|是|今年|${NUMBER} ?(?:岁|个月)|住在|属|生日|有${any(4)}${ILLNESS}|不能?吃|喜欢)
  我们?家?的?[大小]?${RELATIVE}${any(6)}[在上读]${any(8)}(?:工作|上班|年级|[小中大]学|[初高][一二三中]|幼儿园)
  ${I}(?:每[天周月晚年]|主要[用写做负]|负责|一直用|用的${any(4)}是|[开骑]的是|不?会[说开游弹]|戒[烟酒糖了]|结婚|退休|身高|体重|单身)
  ${I}正?在(?:自?学|备[考孕战]|准备考|减[肥脂]|健身|[吃服]用?.*药) | ${I}(?:有|做了?|写了?|学了?)${any(10)}${NUMBER} ?年
  ${I}(?:没有?(?:驾照|车|孩子|烤箱)|不(?:抽烟|开车)|[怕晕](?:狗|猫|高|水|车|船|机)) | 我(?:现在|目前|日常)?使?用 ?[a-z][^,]*(?:[写做]|开发|办公)`;

const WORK_FACT = anyOf`
  [^,把你]{0,10}${WORK_THING}(?:的[^,]{1,6}|${any(3)}?) ?${STATIVE}.. | (?:我们|咱们)${any(10)}${STATIVE}..
  我们?${ADVERBS}正?在(?:写|做|开发|创作)${any(16)}(?:小说|书|论文|剧本|应用|app|游戏|平台|系统|小程序|产品|项目)
  [^,]{2,6}是我们?的?${any(6)}(?:${OCCUPATION}|${RELATIVE})${END} | [^,]{2,6}负责[^,人任]{2} | [^,]{2,10}[由是归][^,]{2,4}(?:负责|对接|维护|审批)`;

const WEAK_TASTE = anyOf`
  ${I}(?:挺|蛮|有点)喜欢. | ${any(6)}${OUTPUT}${any(6)}(?:尽量|最好|[简短少]|要?用) | 请?(?:少|尽量|用)${any(8)}${OUTPUT}
  .*更(?:适合我|顺手|合我)`;

const TRIFLE = pattern`${anyOf`休息 | 睡 | 吃[饭点个] | 点外卖 | 一会儿? | 躺平 | 试试 | 看看 | 下雨 | 降温 | 天气 | 早起 | 要上班 | 再[聊弄看]`}`;

export const CHINESE_SHAPES: Shape[] = [
  shape("todo", 0.85, REMINDER),
  shape("decision", 0.85, DECIDED, { unless: TRIFLE }),
  shape("preference", 0.85, FORM_OF_ADDRESS, { personal: true }),
  shape("preference", 0.85, STANDING_ORDER, { unless: /以后(?:有机会|有空|有时间|可能|也许|会|想|的)/ }),
  shape("decision", 0.75, CHANGED_COURSE, { unless: TRIFLE }),
  shape("fact", 0.9, VITAL, { personal: true }),
  shape("preference", 0.8, FIRM_TASTE, { personal: true }),
  shape("preference", 0.7, TASTE, { personal: true }),
  shape("preference", 0.75, RULE, { unless: /每次.*(?:报错|失败|崩|卡|都要等)/ }),
  shape("fact", 0.85, IDENTITY, { personal: true, unless: TROUBLE }),
  shape("fact", 0.75, CIRCUMSTANCE, { personal: true, unless: TROUBLE }),
  shape("todo", 0.7, COMMITMENT, { unless: TRIFLE }),
  shape("fact", 0.7, WORK_FACT, { unless: TROUBLE }),
  shape("preference", 0.55, WEAK_TASTE),
];
