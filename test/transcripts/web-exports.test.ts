import { describe, expect, test } from "vitest";
import { readContent, said, typed, webChat } from "./support.js";

describe("Claude.ai", () => {
  const message = (uuid, parent, sender, text, second) => ({
    uuid,
    parent_message_uuid: parent,
    sender,
    created_at: `2026-04-02T08:00:0${second}.000000Z`,
    content: [{ type: "text", text }],
  });
  const forked = [
    message("a", "root", "human", "first", 1),
    message("b", "a", "assistant", "ok", 2),
    message("c", "b", "human", "old", 3),
    message("d", "b", "human", "edited", 4),
  ];

  test("follows the newest branch, or the one that is named", async () => {
    expect(await typed([{ chat_messages: forked }])).toEqual(["first", "edited"]);
    expect(await typed({ chat_messages: forked, current_leaf_message_uuid: "c" })).toEqual(["first", "old"]);
  });

  test("reads written and dictated blocks, and nothing injected or attached", async () => {
    const injected = { type: "injected_prompt_block", prompt: "Remembers ferns" };
    const chat_messages = [
      {
        sender: "human",
        text: "lossy",
        content: [injected, { type: "text", text: "typed" }],
        attachments: [{ extracted_content: "file" }],
      },
      { sender: "human", content: [{ type: "voice_note", text: "spoken" }] },
      { sender: "human", text: "Remembers ferns", content: [injected] },
      {
        sender: "assistant",
        text: "```\nThis block is not supported on your current device yet.\n```\nreply",
        content: [{ type: "tool_use" }],
      },
    ];
    expect(await said([{ chat_messages }])).toEqual(["user: typed", "user: spoken", "assistant: reply"]);
  });

  test("counts empty chats, and warns once of a team's export", async () => {
    const chats = ["x", "y", "z"].map((uuid) => ({ ...webChat(uuid), account: { uuid } }));
    const { conversations, skips, events } = await readContent([webChat("blank", " "), ...chats]);
    expect(conversations.map(({ id }) => id)).toEqual(["x", "y", "z"]);
    expect(skips).toMatchObject([{ reason: "empty" }]);
    expect(events).toMatchObject([
      { type: "warning", message: expect.stringContaining("more than one account") },
    ]);
  });
});

describe("ChatGPT", () => {
  const message = (role, parts, more = {}) => ({
    author: { role },
    content: { content_type: "text", parts },
    ...more,
  });
  const chain = (...messages) => ({
    id: "g",
    mapping: Object.fromEntries(messages.map((message, at) => [`n${at}`, { parent: `n${at - 1}`, message }])),
  });

  test("follows current_node, else the newest leaf, and survives a cycle", async () => {
    const mapping = {
      late: { parent: "top", message: message("user", ["late"], { create_time: 1775116900.5 }) },
      early: { parent: "top", message: message("user", ["early"], { create_time: 1775116800 }) },
      top: { parent: null, message: null },
    };
    expect(await typed({ mapping, current_node: "early" })).toEqual(["early"]);
    expect((await readContent({ mapping })).conversations[0].messages).toEqual([
      { role: "user", text: "late", at: "2026-04-02T08:01:40.500Z" },
    ]);
    expect(await typed({ mapping: { ...mapping, top: { parent: "late" } }, current_node: "late" })).toEqual([
      "late",
    ]);
  });

  test("keeps only what was shown, and joins the parts of a reply", async () => {
    const voice = [
      { content_type: "image_asset_pointer" },
      { content_type: "audio_transcription", text: "spoken" },
    ];
    const chat = chain(
      message("user", ["hidden"], { metadata: { is_visually_hidden_from_conversation: true } }),
      message("user", [], { content: { content_type: "user_editable_context", user_profile: "profile" } }),
      message("user", [], { content: { content_type: "multimodal_text", parts: voice } }),
      message("assistant", ["One."]),
      message("assistant", ["saved"], { recipient: "bio" }),
      message("tool", ["output"]),
      message("assistant", ["Two."]),
    );
    expect(await said([chat])).toEqual(["user: spoken", "assistant: One.\n\nTwo."]);
  });

  test("removes citations, and keeps names and Chinese brackets", async () => {
    const text =
      '【注意】\ue200entity\ue202["city","苏州"]\ue201多雨【4:0†source】\ue200cite\ue202turn1\ue201，见\ue200url\ue202预报\ue202x\ue201\ue204';
    expect(await said(chain(message("user", ["q"]), message("assistant", [text])))).toContain(
      "assistant: 【注意】苏州多雨，见预报",
    );
  });

  test("leaves out a chat marked not to be remembered, and one with no mapping", async () => {
    const chat = chain(message("user", ["hello"]));
    const { conversations, skips } = await readContent([
      { ...chat, is_do_not_remember: true },
      { title: "Bare", create_time: 1 },
      chat,
    ]);
    expect(conversations).toHaveLength(1);
    expect(skips.map(({ reason }) => reason)).toEqual(["excluded", "empty"]);
  });
});

describe("DeepSeek", () => {
  const fragments = (...pairs) => pairs.map(([type, content]) => ({ type, content }));

  test("version 3 follows current_message_id, not the clock", async () => {
    const messages = [
      { id: 1, parent_id: null, fragments: fragments(["FILE"], ["REQUEST", "月季怎么剪？"]) },
      {
        id: 2,
        parent_id: 1,
        fragments: fragments(["THINK", "想"], ["RESPONSE", "冬天剪。"], ["TIP", "提示"]),
      },
      {
        id: 3,
        parent_id: 1,
        inserted_at: "2026-12-01T00:00:00Z",
        fragments: fragments(["RESPONSE", "另一个"]),
      },
    ];
    expect(await said({ id: "d", title: null, current_message_id: 2, messages })).toEqual([
      "user: 月季怎么剪？",
      "assistant: 冬天剪。",
    ]);
  });

  test("the older layout breaks a tie in time by the larger id", async () => {
    const node = (parent, ...pair) => ({
      parent,
      message: { inserted_at: "2026-04-02T16:00:00.000000+08:00", fragments: fragments(pair) },
    });
    const mapping = {
      root: { message: null },
      1: node("root", "REQUEST", "问"),
      10: node("1", "RESPONSE", "新[citation:2]"),
      9: node("1", "RESPONSE", "旧"),
    };
    expect(await said([{ mapping }])).toEqual(["user: 问", "assistant: 新"]);
  });

  test("the web API's reply may have plain content", async () => {
    const chat_messages = [
      { message_id: 1, parent_id: null, role: "USER", content: "问", inserted_at: 1775116800.25 },
    ];
    const { conversations } = await readContent({
      data: { biz_data: { chat_session: { id: "w", title: "题" }, chat_messages } },
    });
    expect(conversations).toEqual([
      { id: "w", title: "题", messages: [{ role: "user", text: "问", at: "2026-04-02T08:00:00.250Z" }] },
    ]);
  });
});
