import { joinBlocks, textBlocks } from "../content.js";
import type { Fields, Turn } from "../draft.js";
import { typedText } from "./claude-code-prompts.js";

/**
 * Prompts typed while Claude was working. Older files may hold one nowhere but in its `enqueue` record,
 * so each becomes a turn at once, and is blanked if the file goes on to deliver it.
 */
export class PromptQueue {
  private readonly undelivered = new Map<string, Turn[]>();
  private readonly waiting: Turn[] = [];
  private next = 0;
  private readonly leaving: Turn[] = [];

  apply({ operation, content, timestamp: at }: Fields): Turn | undefined {
    if (operation === "enqueue") return this.enqueue(typedText(content), at);
    if (operation === "popAll") {
      // Taken back into the editor, so never sent.
      for (const turn of this.waiting.splice(this.next)) turn.text = "";
    } else if (this.next < this.waiting.length) {
      const turn = this.waiting[this.next++];
      if (turn && operation === "dequeue") this.leaving.push(turn);
    }
    return undefined;
  }

  delivered(content: unknown): void {
    if (this.undelivered.size === 0) return;
    // What was dequeued is this prompt, even if pasted text has been expanded in it.
    for (const turn of this.leaving.splice(0)) turn.text = "";
    const blocks = textBlocks(content).map(typedText);
    for (const text of [joinBlocks(blocks), ...blocks]) {
      for (const turn of this.undelivered.get(text) ?? []) turn.text = "";
      this.undelivered.delete(text);
    }
  }

  private enqueue(text: string, at: unknown): Turn {
    // Commands and notices from background tasks wait in the same queue.
    const turn: Turn = { role: "user", text: /^[/!<{]/.test(text) ? "" : text, at };
    const alike = this.undelivered.get(turn.text) ?? [];
    alike.push(turn);
    this.undelivered.set(turn.text, alike);
    this.waiting.push(turn);
    return turn;
  }
}
