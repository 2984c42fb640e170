import { fillTemplate, readTemplate } from "../config/templates.js";
import type { Candidate, Filtered } from "../domain/candidate.js";
import { dayOf } from "../domain/dates.js";
import { shortId } from "../domain/ids.js";
import { estimateTokens } from "../domain/tokens.js";
import type { Claude } from "../models/claude.js";
import { isExample, readReviews } from "../store/reviews.js";
import type { Snapshot } from "../store/snapshots.js";
import { isPrivate, Masker } from "../workspace/mask.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Briefing } from "./by-claude.js";
import type { Unit } from "./chunks.js";
import type { NamesInUse } from "./names-in-use.js";
import type { Supported } from "./proposal.js";
import { proposeByRules, TAKEN_BACK, takesBack } from "./rules/propose.js";
import { screen } from "./screen.js";

export interface Setting {
  snapshot: Snapshot;
  project: string | null;
  /** Whether the project was asked for, so that nothing goes to `global/` instead. */
  projectGiven: boolean;
}

const EXAMPLES = 12;

/** Turns messages into candidates, by Claude or by the rules, for one run. */
export class Reader {
  private readonly masker: Masker;
  private readonly system: string;
  private readonly pastReviews: Briefing["pastReviews"];

  constructor(
    private readonly workspace: Workspace,
    private readonly names: NamesInUse,
    private readonly claude: Claude | undefined,
    rejectedInInbox: Candidate[],
  ) {
    this.masker = new Masker(workspace);
    this.system = this.prompt("extract-prompt.md");
    const reviews = [...readReviews(workspace.layout).values()].filter(isExample);
    this.pastReviews = [
      ...reviews.map(({ text = "", outcome, edited }) => ({
        proposed: text,
        verdict: outcome,
        rewritten: edited,
      })),
      ...rejectedInInbox.map(({ text }) => ({ proposed: text, verdict: "rejected" })),
    ].slice(-EXAMPLES);
  }

  /** What a request costs besides its messages. */
  get overheadTokens(): number {
    return estimateTokens(this.system + JSON.stringify([this.pastReviews, this.names.tags]));
  }

  async read(units: Unit[], setting: Setting): Promise<{ candidates: Candidate[]; filtered: Filtered[] }> {
    const { kept, filtered } = await (this.claude
      ? this.byClaude(this.claude, units, setting)
      : this.byRules(units, setting));
    const { snapshot, project, projectGiven } = setting;
    const candidates = kept.map((proposal) => {
      const { message, text, adopted } = proposal;
      const key = units.find((unit) => unit.message === message)?.key ?? "";
      const candidate = this.names.candidateFrom(proposal, {
        id: shortId("m", key, text),
        project: proposal.personal && !projectGiven ? null : project,
        said: this.saidAt(snapshot, message),
        sources: [`${snapshot.id}:${message + 1}`],
      });
      return adopted ? { ...candidate, adopted } : candidate;
    });
    return {
      candidates: [...new Map(candidates.map((candidate) => [candidate.id, candidate])).values()],
      filtered,
    };
  }

  private async byRules(units: Unit[], { project }: Setting) {
    const known = { topics: this.names.topics(project) };
    const found = units.map(({ text, message }) => ({ message, ...proposeByRules(text, known) }));
    for (const [at, { proposals, passedOver }] of found.entries()) {
      const withdrawn = takesBack(units[at + 1]?.text ?? "") && proposals.pop();
      if (withdrawn) passedOver.push({ text: withdrawn.text, reason: TAKEN_BACK });
    }
    const proposals = found.flatMap(({ message, proposals }): Supported[] =>
      proposals.map((proposal) => ({ ...proposal, message })),
    );
    const { kept, filtered } = await screen(this.workspace, proposals);
    return { kept, filtered: [...found.flatMap(({ passedOver }) => passedOver), ...filtered] };
  }

  private async byClaude(claude: Claude, units: Unit[], { snapshot, project }: Setting) {
    const { proposeByClaude, secondOpinions } = await import("./by-claude.js");
    const masked = async (text?: string) => text && (await this.masker.texts([text]))[0];
    const mayLeave = (topic: string) => !isPrivate(this.workspace, { topic });
    const found = await proposeByClaude(claude, units, {
      system: this.system,
      project: (await masked(project ?? undefined)) ?? null,
      topics: await this.masker.texts(this.names.topics(project).filter(mayLeave)),
      tags: await this.masker.texts(this.names.tags.filter(mayLeave)),
      pastReviews: await Promise.all(
        this.pastReviews.map(async (review) => ({
          ...review,
          proposed: (await masked(review.proposed)) ?? "",
        })),
      ),
      dayOf: (message) => dayOf(this.saidAt(snapshot, message)),
    });
    const askAgain = (doubtful: Supported[]) =>
      secondOpinions(claude, this.prompt("check-prompt.md"), doubtful);
    const { kept, filtered } = await screen(this.workspace, await this.redacted(found.proposals), askAgain);
    return { kept: await this.redacted(kept), filtered: [...found.filtered, ...filtered] };
  }

  /** A model can put together what redaction did not recognise in pieces. */
  private redacted(proposals: Supported[]): Promise<Supported[]> {
    return Promise.all(
      proposals.map(async (proposal) => {
        const [typeTag = ""] = await this.masker.texts([proposal.typeTag ?? ""]);
        return { ...(await this.masker.wording(proposal)), typeTag };
      }),
    );
  }

  /** A message with no time of its own takes the last one before it, or the present. */
  private saidAt({ messages }: Snapshot, message: number): Date {
    const at =
      messages[message]?.at ?? messages.findLast((earlier, index) => index < message && earlier.at)?.at;
    return at ? new Date(at) : this.workspace.now();
  }

  private prompt(name: string): string {
    const { layout, settings } = this.workspace;
    return fillTemplate(readTemplate(name, layout.vault), {
      max_length: settings.summary.max_summary_length,
    });
  }
}
