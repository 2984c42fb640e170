// Vaults of made-up memories, half English and half Chinese, fifty to a file and ten files to a project.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const ENGLISH = [
  "Ana|Bram|The editor|Our supplier|The night shift|Dmitri|The landlord|Priya|The mobile team|Her accountant",
  "prefers to review|refuses to outsource|decided to postpone|always double-checks|wants to simplify|has agreed to fund",
  "the billing export|chapter outlines|the garden irrigation|database migrations|travel bookings|the choir rehearsal|tax receipts",
  "before Friday|during winter|after the audit|on quiet mornings|once a quarter|when traffic is low|until the lease ends",
];
const CHINESE = [
  "小林|主编|房东|后端团队|用户的母亲|供应商|阿杰|值班同事|会计|插画师",
  "习惯在周五之前|决定等审计结束后|不愿意在冬天|答应每个季度|希望趁流量低时|要求在租约到期前",
  "核对|简化|推迟|重新安排|亲自检查|外包|整理",
  "账单导出|章节大纲|阳台的浇水|数据库迁移|出差订票|合唱排练|报税单据",
];
const PER_FILE = 50;

export function sentenceAt(number: number): string {
  let rest = Math.imul(number + 1, 2654435761) >>> 4;
  const words = (number % 2 ? CHINESE : ENGLISH).map((slot) => {
    const choices = slot.split("|");
    const choice = choices[rest % choices.length];
    rest = Math.floor(rest / choices.length);
    return choice;
  });
  return number % 2 ? `${words.join("")}，见记录 ${number}。` : `${words.join(" ")}, as note ${number} says.`;
}

export function fileAt(root: string, file: number): string {
  return join(root, "projects", `project-${Math.floor(file / 10)}`, `topic-${file}.md`);
}

export function writeVault(root: string, memories: number): void {
  for (let file = 0; file < memories / PER_FILE; file++) {
    const numbers = Array.from({ length: PER_FILE }, (_, at) => file * PER_FILE + at);
    const lines = numbers.map(
      (number) => `- ${sentenceAt(number)} <!-- kind=fact date=2026-03-01 --> ^m${number}\n`,
    );
    const header = `---\ntopic: topic-${file}\ntags:\n  - notes\ncreated: 2026-03-01T10:30:00\n---\n\n# topic-${file}\n\n`;
    mkdirSync(join(fileAt(root, file), ".."), { recursive: true });
    writeFileSync(fileAt(root, file), header + lines.join(""));
  }
}
