import { anyOf, pattern } from "../../domain/patterns.js";

/** English words match whole, singular or plural. */
const wordsOf = (english: string, chinese: string) => pattern`\b${english}(?:e?s)?\b|${chinese}`;
const either = (...groups: RegExp[]) => new RegExp(groups.map(({ source }) => source).join("|"));

const CATS = anyOf`cat | kitten | shorthair | ragdoll | siamese | maine coon | tabby`;
const DOGS = anyOf`
  dog | puppy | \w*hound | retriever | labrador | corgi | poodle | beagle | husky | collie | terrier | bulldog | dachshund | shiba | pug | german shepherd`;
export const CATS_AND_DOGS = `(?:${CATS}|${DOGS})s?`;

const CAT = wordsOf(CATS, anyOf`(?<![熊天])猫 | [英美]短 | 布偶 | 暹罗 | 狸花 | 缅因 | [金银]渐层`);
const DOG = wordsOf(
  DOGS,
  anyOf`(?<![搜热])狗 | 犬 | 金毛 | 拉布拉多 | 柯基 | 泰迪 | 哈士奇 | 边牧 | 萨摩耶 | 比熊 | 博美 | 雪纳瑞`,
);
const PET = either(
  CAT,
  DOG,
  wordsOf(
    anyOf`pet | rabbit | hamster | parrot | tortoise | goldfish`,
    anyOf`宠物 | 兔子 | 仓鼠 | 鹦鹉 | 乌龟 | 金鱼`,
  ),
);
const ALLERGY = wordsOf(anyOf`allerg\w+ | intoleran\w+ | co?eliac`, anyOf`过敏 | 不耐`);
const MEDICAL = wordsOf(
  anyOf`diabet\w+ | asthma\w* | adhd | migraine | blood (?:pressure|type) | medication | insulin | pregnant | disease | injur\w+ | surgery | dentist | insomnia | colou?r[ -]?blind | dyslexi\w+ | knee | hip | arthritis | eczema | autism | deaf`,
  anyOf`(?<!毛)病 | 血[压糖脂型] | 哮喘 | 痛风 | 失眠 | 药 | 怀孕 | 手术 | 体检 | 复诊 | 色[盲弱] | 近视 | 膝盖 | 关节 | 腰椎 | [鼻胃]炎`,
);
const DRINK = wordsOf(
  anyOf`drink | coffee | espresso | latte | tea | wine | beer | alcohol | caffeine`,
  anyOf`喝 | 咖啡 | 拿铁 | 茶 | 酒(?!店)`,
);
const FOOD = wordsOf(
  anyOf`eat | food | diet | vegan | vegetarian | pescatarian | meat | pork | beef | seafood | shellfish | (?:pea)?nut | gluten | dairy | lactose | spicy | cilantro | cuisine | breakfast | halal | kosher | keto
    steak | fish | egg | cheese | mushroom | sushi | pizza | dessert | cook(?:ing)? | co?eliac | sesame | soy`,
  anyOf`吃 | 素食 | 忌口 | 辣 | 菜(?!单) | 海鲜 | 花生 | 坚果 | 乳糖 | 芒果 | 口味 | 火锅 | 清真 | [牛羊猪鸡][肉排] | [虾蟹] | 鸡蛋 | 甜[食点] | 芝麻 | [早午晚][餐饭]`,
);
const CHILD = wordsOf(
  anyOf`son | daughter | kid | children | baby | twin`,
  anyOf`儿子 | 女儿 | 孩子 | 宝宝 | 小孩`,
);
const PARTNER = wordsOf(
  anyOf`wife | husband | spouse | my partner | girlfriend | boyfriend | married | anniversary`,
  anyOf`老[婆公] | 妻子 | 丈夫 | 太太 | [男女]朋友 | 结婚`,
);
const FAMILY = either(
  CHILD,
  PARTNER,
  wordsOf(
    anyOf`m[ou]m | mother | dad | father | my parent | sister | brother | family`,
    anyOf`[爸妈] | 父母 | [父母]亲 | [哥姐弟妹] | 爷爷 | 奶奶 | 家人`,
  ),
);
const HOME = wordsOf(
  anyOf`i live | user lives | based in | (?:i|user) (?:\w+ )?moved to | hometown | grew up`,
  anyOf`住在 | 居住 | 定居 | 搬[到家去] | 老家 | 家乡`,
);
const JOB = wordsOf(
  anyOf`works? (?:at|for|as) | (?:my|new|day|first|\w+-time) job | job (?:title|offer|interview|search|hunt\w*) | employer | manager | boss | colleague | engineer | developer | designer | teacher | nurse | freelanc\w+`,
  anyOf`工作(?![日流]) | 上班 | 职[业位] | [入任]职 | 跳槽 | 同事 | 老板 | 工程师 | 程序员 | 设计师 | 经理 | [老教律]师 | 护士`,
);
const ORDER = wordsOf(
  anyOf`(?:order|ticket|tracking|account|booking|customer|member\w*) (?:number|id) | my order | refund | subscription`,
  anyOf`[订工运]单 | 快递 | 会员 | 退款 | 收货`,
);
const TRAVEL = wordsOf(
  anyOf`travel\w* | trip | flight | fly(?:ing)? | hotel | (?:aisle|window) seat | vacation`,
  anyOf`旅[行游] | 出差 | 航班 | 飞机 | 高铁 | 酒店 | 靠窗`,
);
const SPORT = wordsOf(
  anyOf`gym | marathon | yoga | swim\w* | cycling | hiking | climbing | tennis | workout | jog\w*`,
  anyOf`健身 | 跑步 | 马拉松 | 瑜伽 | 游泳 | 骑行 | 爬山 | [篮足网毛]球 | 减[肥脂]`,
);
const MUSIC = wordsOf(
  anyOf`music | guitar | piano | violin | jazz`,
  anyOf`音乐 | 吉他 | 钢琴 | 提琴 | 爵士 | 摇滚`,
);
const PASTIME = wordsOf(
  anyOf`hobb(?:y|ie) | movie | film | chess | photography | gardening | board game`,
  anyOf`爱好 | 电影 | 摄影 | [围象]棋 | 桌游 | 钓鱼`,
);
const CAR = wordsOf(
  anyOf`car | i drive | tesla | toyota | honda`,
  anyOf`开车 | 车牌 | 我的车 | 特斯拉 | 比亚迪`,
);
const STUDY = wordsOf(
  anyOf`learning | studying | student | exam | thesis | degree | university`,
  anyOf`在学 | 学[习生] | 备考 | 考[试研] | 论文 | 大学`,
);
const MONEY = wordsOf(
  anyOf`budget | salary | rent | mortgage | pricing | invoice`,
  anyOf`预算 | 工资 | 房[租贷] | 定价 | 理财 | 发票`,
);
const STORY = wordsOf(
  anyOf`protagonist | main character | villain | antagonist | hero(?:ine)? | plot | (?:novel|story|book) (?:is set|takes place)`,
  anyOf`主角 | 主人公 | [男女]主 | 反派 | 配角 | 世界观 | 剧情 | 结局 | 故事`,
);
const WRITING = wordsOf(
  anyOf`novel | chapter | prose | prologue | epilogue | draft | dialogue | narrat\w+ | paragraph | adverb | oxford comma | (?:passive|active) voice | spelling | essay | blog | newsletter | manuscript | (?:past|present) tense | em[ -]dash | reader`,
  anyOf`写作 | 小说 | 章 | 文[风案笔] | 开头 | 结尾 | 序章 | 尾声 | 段落 | 对[话白] | 人称 | 描写 | 叙[事述] | 形容词 | 成语 | 标[题点] | [短长]句 | 稿 | 读者 | 公众号`,
);
const REPLIES = wordsOf(
  anyOf`answer | repl(?:y|ie) | respon(?:d|se) | explanation | emoji | bullet point | call me | apologi\w+ | tone`,
  anyOf`回[答复] | 解释 | 语气 | 表情 | 叫我 | 称呼 | 道歉 | 客套`,
);
const DATABASE = wordsOf(
  anyOf`database | postgres\w* | mysql | sqlite | mongo\w* | dynamodb | redis | clickhouse`,
  "数据库",
);
const QUEUE = wordsOf(anyOf`queue | kafka | rabbitmq | sqs | celery`, "队列");
const DEPLOYMENT = wordsOf(
  anyOf`deploy\w* | release | staging | production | docker | kubernetes | k8s | aws | gcp | azure | vercel | ci | server | hosted`,
  anyOf`部署 | 发[布版] | 上线 | (?:生产|测试)环境 | 服务器 | [里讯]云`,
);
const TESTING = wordsOf(anyOf`test | vitest | jest | pytest | playwright | cypress`, "测试");
const GIT = wordsOf(
  anyOf`git | commit | branch | rebase | pull request | pr | merge`,
  anyOf`提交 | 分支 | 合并`,
);
const PACKAGES = wordsOf(anyOf`p?npm | yarn | bun | pip | poetry | uv | cargo | package manager`, "包管理");
const EDITOR = wordsOf(anyOf`(?:neo)?vim | emacs | vs ?code | intellij | jetbrains`, "编辑器");
const COMPUTER = wordsOf(
  anyOf`mac(?:os|book)? | windows | linux | ubuntu | laptop | zsh | terminal`,
  anyOf`电脑 | 终端`,
);
const CODE = wordsOf(
  anyOf`code | comment | docstring | indent\w* | tab | semicolon | quote | function | variable | naming | \w+_case | camelcase | lint\w* | type hint | typescript | javascript | python | rust | java | golang`,
  anyOf`代码 | 注释 | 缩进 | 分号 | 函数 | 变量 | 命名`,
);
const DESIGN = wordsOf(
  anyOf`api | architecture | backend | frontend | \w*service | framework | cache | graphql | grpc | react | vue | auth\w*`,
  anyOf`架构 | 接口 | [前后]端 | 框架 | 缓存 | 微服务 | 技术栈`,
);
const SCHEDULE = wordsOf(
  anyOf`meeting | stand-?up | deadline | appointment | due`,
  anyOf`[开例周站]会 | 会议 | 截止 | 日程`,
);

interface Subject {
  words: RegExp;
  /** A new topic gets the first name. The others are what the person may already have called it. */
  english: [string, ...string[]];
  chinese: [string, ...string[]];
  isWork?: boolean;
}

/** The first that fits is taken, so narrow subjects stand before broad ones. */
export const SUBJECTS: Subject[] = [
  {
    words: STORY,
    english: ["Story", "Characters", "Worldbuilding"],
    chinese: ["故事设定", "人物设定", "人物", "设定"],
    isWork: true,
  },
  { words: PET, english: ["Pets"], chinese: ["宠物"] },
  { words: ORDER, english: ["Account", "Orders"], chinese: ["账户与订单", "订单", "账户"] },
  { words: either(ALLERGY, MEDICAL), english: ["Health", "Medical"], chinese: ["健康", "身体"] },
  { words: FAMILY, english: ["Family", "People"], chinese: ["家人", "家庭"] },
  { words: either(FOOD, DRINK), english: ["Food", "Diet"], chinese: ["饮食", "口味"] },
  {
    words: WRITING,
    english: ["Writing style", "Writing", "Style"],
    chinese: ["写作规范", "写作", "写作风格", "文风"],
    isWork: true,
  },
  { words: REPLIES, english: ["Communication", "Replies"], chinese: ["沟通方式", "沟通"] },
  { words: HOME, english: ["About me", "Profile", "Home"], chinese: ["个人信息", "关于我", "住址"] },
  { words: JOB, english: ["Work", "Career", "Job"], chinese: ["工作", "职业"] },
  {
    words: either(DATABASE, QUEUE),
    english: ["Architecture", "Stack"],
    chinese: ["技术选型", "架构", "技术栈"],
    isWork: true,
  },
  {
    words: DEPLOYMENT,
    english: ["Deployment", "Infrastructure", "Ops"],
    chinese: ["部署", "运维", "发布"],
    isWork: true,
  },
  {
    words: either(PACKAGES, EDITOR, COMPUTER),
    english: ["Tooling", "Tools"],
    chinese: ["工具", "开发环境"],
    isWork: true,
  },
  {
    words: either(CODE, GIT, TESTING),
    english: ["Code conventions", "Code style", "Conventions", "Coding"],
    chinese: ["代码规范", "编码规范", "代码风格"],
    isWork: true,
  },
  {
    words: DESIGN,
    english: ["Architecture", "Stack"],
    chinese: ["技术选型", "架构", "技术栈"],
    isWork: true,
  },
  { words: TRAVEL, english: ["Travel"], chinese: ["出行", "旅行"] },
  { words: either(SPORT, MUSIC, PASTIME), english: ["Hobbies", "Interests"], chinese: ["兴趣爱好", "爱好"] },
  { words: STUDY, english: ["Learning", "Study"], chinese: ["学习"] },
  { words: MONEY, english: ["Money", "Finance"], chinese: ["财务", "预算"] },
  { words: SCHEDULE, english: ["Schedule", "Calendar"], chinese: ["日程"] },
];

/** The broader words by which someone would ask about a narrower one. */
export const CUES: { words: RegExp; english: string[]; chinese: string[] }[] = [
  { words: CAT, english: ["cat"], chinese: ["猫"] },
  { words: DOG, english: ["dog"], chinese: ["狗"] },
  { words: PET, english: ["pet"], chinese: ["宠物"] },
  { words: ALLERGY, english: ["allergy"], chinese: ["过敏", "忌口"] },
  { words: MEDICAL, english: ["health", "medical"], chinese: ["健康", "身体"] },
  { words: FOOD, english: ["food", "meal", "restaurant", "recipe"], chinese: ["饮食", "吃饭", "餐厅", "菜"] },
  { words: DRINK, english: ["drink"], chinese: ["饮料", "喝"] },
  { words: CHILD, english: ["child", "kid"], chinese: ["孩子"] },
  { words: PARTNER, english: ["partner"], chinese: ["伴侣"] },
  { words: FAMILY, english: ["family"], chinese: ["家人"] },
  { words: HOME, english: ["home", "city", "location"], chinese: ["城市", "住址", "本地"] },
  { words: JOB, english: ["job", "career"], chinese: ["工作", "职业"] },
  { words: ORDER, english: ["order", "account"], chinese: ["订单", "账户"] },
  { words: TRAVEL, english: ["travel", "trip"], chinese: ["旅行", "出行"] },
  { words: SPORT, english: ["exercise", "sport"], chinese: ["运动", "锻炼"] },
  { words: MUSIC, english: ["music"], chinese: ["音乐"] },
  { words: CAR, english: ["car"], chinese: ["汽车"] },
  { words: STORY, english: ["story", "character"], chinese: ["小说", "人物"] },
  { words: WRITING, english: ["writing"], chinese: ["写作"] },
  { words: DATABASE, english: ["database", "storage"], chinese: ["数据库", "存储"] },
  { words: QUEUE, english: ["queue"], chinese: ["消息队列"] },
  { words: DEPLOYMENT, english: ["deploy"], chinese: ["部署"] },
  { words: TESTING, english: ["test"], chinese: ["测试"] },
  { words: GIT, english: ["git"], chinese: ["git"] },
  { words: PACKAGES, english: ["package", "dependency", "install"], chinese: ["包管理", "依赖", "安装"] },
  { words: EDITOR, english: ["editor"], chinese: ["编辑器"] },
  { words: COMPUTER, english: ["computer"], chinese: ["电脑", "系统"] },
];
