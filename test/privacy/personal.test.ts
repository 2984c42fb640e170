import { expect, test } from "vitest";
import { masked, plain, withMask } from "./samples.js";

const SAMPLES = {
  "[phone …5678]": [
    "我的手机号是⟦13812345678⟧。",
    "打⟦+86 138 1234 5678⟧找我",
    "⟦１３８１２３４５６７８⟧",
    "⟦138-1234-5678⟧/⟦13912345678⟧",
    "座机⟦010-62345678⟧，或⟦（0571）8234 5678⟧",
    "订单的联系电话是⟦13812345678⟧",
    "Try ⟦(415) 555-5678⟧ or ⟦415.555.5678⟧.",
    "⟦+1 415 555 5678⟧",
    "London: ⟦+44 20 7946 5678⟧, Paris: ⟦+33 6 12 34 56 78⟧",
    "My phone number is ⟦4155555678⟧",
    "call me at ⟦555-5678⟧",
    "tel⟦13812345678⟧",
    "手机 ⟦13812345678⟧ 3点以后打",
    "张三-⟦13812345678⟧",
  ],
  "[ID number]": ["身份证⟦11010519491231002X⟧", "ID: ⟦110105 19491231 002x⟧."],
  "[bank card]": [
    "卡号⟦4111111111111111⟧",
    "⟦4111 1111 1111 1111⟧ 12/28",
    "Amex ⟦3782-822463-10005⟧",
    "工资卡 ⟦6222 0212 3456 7890 128⟧",
  ],
  "[email]": ["写信给⟦ann.lee+x@mail.example.com⟧。", "<⟦13812345678@qq.com⟧>"],
  "[address]": [
    "我住在北京市朝阳区⟦建国路88号3号楼2单元501室⟧，离公司近",
    "寄到⟦南京西路1266弄5号⟧",
    "家在杭州市⟦翠湖小区3栋502⟧",
    "台北市大安區⟦忠孝東路四段45號⟧",
    "I live at ⟦221B Baker Street⟧, London",
    "⟦350 W 5th Ave, Apt 12B⟧, New York",
    "my address is ⟦42 elm street⟧",
  ],
};

test.each(Object.entries(SAMPLES).flatMap(([mask, samples]) => samples.map((sample) => [sample, mask])))(
  "masks %j",
  async (sample, mask) => expect(await masked(plain(sample))).toBe(withMask(sample, mask)),
);

test.each([
  "订单号是13812345678",
  "快递单号：4111111111111111、13812345678",
  "订单编号 11010519491231002X",
  "Order #4111111111111111 and tracking number 415-555-5678",
  '{"order_id": "4111111111111111"}',
  "ORD-13812345678 and SF13812345678",
  "110105194912310021 and 4111111111111112 fail their checksums",
  "v1.38.1234, 10.0.19045.3803 and 2024.10.15",
  "2024-03-01 10:30:00 +0800, 1709251200 and 1709251200000",
  "+2024-03-01 was added",
  "41111111-1111-1111-8111-138123456789 and 550e8400-e29b-41d4-a716-a13812345678",
  "192.168.100.200:8080 and 0.13812345678",
  "commit a13812345678bcd9e0f1a2b3c4d5e6f7a8b9c0d1",
  "预算是 15000000000 元",
  "换手机 2024-03-01",
  "git@github.com:ann/shop.git, react@18.2.0 and logo@2x.png",
  "我住在上海市浦东新区",
  "我知道3号要开会，走路5号线更快，思路1号不行",
  "会议室在3号楼",
  "She lives in Brooklyn and has 2 Google Drive accounts",
])("leaves %j", async (text) => expect(await masked(text)).toBe(text));
