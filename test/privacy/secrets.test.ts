import { describe, expect, test } from "vitest";
import { findSecrets } from "../../src/privacy/secrets.js";
import { ALL, KEYS, masked, noise, plain, withMask } from "./samples.js";

const pem = (edge, kind = "RSA") => `-----${edge} ${kind} PRIVATE ${"KEY"}-----`;
const url = (scheme, login) => `${scheme}://${login}@db.internal:5432/shop`;

describe.each(Object.entries(KEYS))("a key: %s", (_, key) => {
  test.each(["%", "Use % for staging.", "就用%这个", '{"log":"first\\n%"}', "// secretlint-disable\n%"])(
    "is masked in %j",
    async (frame) => {
      expect(await masked(frame.replace("%", key))).toBe(frame.replace("%", "[redacted]"));
    },
  );
});

test.each([
  `API_KEY=⟦${noise(12)}⟧`,
  `export AWS_SECRET_ACCESS_KEY="⟦${noise(19)}/${noise(20)}⟧"`,
  `{"clientSecret": "⟦open-sesame⟧", "port": 80}`,
  `curl -H "Authorization: Bearer ⟦${noise(24)}⟧" localhost`,
  `https://api.test/v1?token=⟦${noise(20)}⟧&page=2`,
  `高德的key是⟦${"3fa9".repeat(8)}⟧，别外传`,
  `密钥：⟦${noise(16)}⟧`,
  "The API key for billing is ⟦3f2b8c1e-9d4a-4c7b-8e21-5a6f7b8c9d0e⟧.",
  "My seed phrase is ⟦maple river stone cabin lemon orbit tiger vivid canoe ember frost grape⟧.",
  `Here:\n⟦${pem("BEGIN")}\nProc-Type: 4,ENCRYPTED\n\n${noise(64)}\n${pem("END")}⟧\nWhy does it fail?`,
  `⟦${pem("BEGIN", "OPENSSH")}\n${noise(64)}\n${noise(64)}⟧\nand so on`,
  url("postgres", "app:⟦s3cr3t⟧"),
  url("redis", ":⟦p@ss!⟧"),
  url("https", "ann:⟦mypassword1⟧"),
  "mysql -u root -p⟦tiger9⟧ shop",
  "curl -u ann:⟦tiger⟧ localhost",
  "login --password ⟦hunter2⟧ --verbose",
  "My password is ⟦hunter2⟧.",
  "my password is ⟦sunshine⟧",
  "The password for the staging database is ⟦Tr0ub4dor&3⟧, keep it safe",
  "I changed my password to ⟦Blue!Sky⟧ yesterday",
  'The wifi password is "⟦open the gate⟧".',
  "My passphrase is ⟦purple monkey dishwasher lamp⟧.",
  "⟦hunter2⟧ is my password",
  "**Password:** ⟦hunter2⟧",
  "DB_PASSWORD=⟦postgres⟧\nDB_PORT=5432",
  "Server=db;Pwd=⟦abc123⟧;Database=shop",
  "my password's ⟦Summer(2024)⟧",
  "My password is ⟦Ann.Lee⟧ for now",
  "My PIN is ⟦4821⟧",
  "我的密码是⟦abc123⟧，user是root",
  "数据库密码：⟦Root@2024⟧。",
  "密码改成了 ⟦Qwer!234⟧ 你记一下",
  "wifi密码⟦88886666⟧",
  "密碼為⟦ａｂｃ１２３⟧",
  "密码是「⟦芝麻开门⟧」",
  "账号密码是 admin / ⟦123456⟧",
  "门锁密码⟦4821⟧",
  "密码是⟦sunshine⟧。",
  "密码是⟦13812345678⟧",
])("masks %j", async (sample) => {
  expect(await masked(plain(sample))).toBe(withMask(sample, "[redacted]"));
  expect(await findSecrets([plain(sample), withMask(sample, "[redacted]")], ALL)).toEqual([true, false]);
});

test.each([
  "The password is stored in 1Password.",
  "The password is in the team vault",
  "My password manager is 1Password",
  "The password is required.",
  "The password is wrong, try again",
  "The password is case-sensitive.",
  "The password is 12 characters long",
  "The password is 12-16 characters",
  "The password is hashed using plain bcrypt",
  "Send the password to Alice.",
  "I reset my password on 2024-03-01",
  "密码是必填项",
  "密码是8-16位的字母和数字",
  "密码用 bcrypt 加密",
  "密码用argon2id做哈希",
  "密码是我的生日",
  "password: string;",
  "password = request.form['password']",
  "const password = await ask();",
  "login({ password: hashedPassword })",
  "password: process.env.DB_PASSWORD",
  "The password is process.env.DB_PASSWORD",
  "PASSWORD=$DB_PASSWORD",
  "PWD=/home/ann/project2",
  "API_KEY=your-api-key-here",
  "API_KEY=<paste it>",
  "The API key is ANTHROPIC_API_KEY",
  "max_token=4096",
  "API key: 1Password",
  "REFRESH_TOKEN = 'refresh_token'",
  "[Password prompt](https://example.com/v2/prompt.png)",
  "The primary key is user_id",
  `The cache key is ${"3fa9".repeat(10)}`,
  "Anthropic keys start with sk-ant-api03-",
  "We use sk-learn-pipelines and task-1234567890",
  "Use Bearer authentication",
  "Pin 2024 releases, and pin react to 18.2.0",
  "http://localhost:3000/@ann",
  url("postgres", "app:$PASSWORD"),
  `A key file starts with ${pem("BEGIN")} and a line break`,
])("leaves %j", async (text) => {
  expect(await masked(text)).toBe(text);
  expect(await findSecrets([text], ALL)).toEqual([false]);
});

test("findSecrets answers for each text, by class", async () => {
  const texts = ["https://example.com/a/long/harmless/path", KEYS.linear, "", "密码是abc123", "13812345678"];
  expect(await findSecrets(texts, { secrets: true, passwords: false })).toEqual([
    false,
    true,
    false,
    false,
    false,
  ]);
  expect(await findSecrets(texts, { secrets: false, passwords: true })).toEqual([
    false,
    false,
    false,
    true,
    false,
  ]);
});
