import { MemError } from "../domain/errors.js";
import { createKey, type Key, keyPath, readKey } from "../privacy/key.js";
import { hasSealedSnapshots, readSnapshot, type Snapshot, writeSnapshot } from "../store/snapshots.js";
import type { Workspace } from "./workspace.js";

/** Snapshots, with the key that they need. The key is read once, and made on first use. */
export class Keyring {
  private key?: Key;

  constructor(private readonly workspace: Workspace) {}

  read(id: string): Promise<Snapshot | undefined> {
    return readSnapshot(this.workspace.layout, id, () => this.require());
  }

  async write(snapshot: Snapshot): Promise<void> {
    const { layout, settings } = this.workspace;
    await writeSnapshot(layout, snapshot, settings.privacy.encrypt ? await this.require() : undefined);
  }

  async existing(): Promise<Key | undefined> {
    this.key ??= await readKey(keyPath(this.workspace.settings.privacy));
    return this.key;
  }

  /** A vault that has encrypted snapshots gets no new key: it would stand where the real one is to be restored. */
  async require(): Promise<Key> {
    const { layout, settings, notify } = this.workspace;
    const path = keyPath(settings.privacy);
    const existing = await this.existing();
    if (existing) return existing;
    if (hasSealedSnapshots(layout)) {
      const hint =
        "Copy it there from your backup or other machine, or set privacy.key_file. Memories work without it.";
      throw new MemError("key_missing", `The key for this vault's snapshots is missing: ${path}`, hint);
    }
    const { key, created } = await createKey(path);
    if (created)
      notify({
        type: "notice",
        message: `Made a key for snapshots at ${path}`,
        hint: "Back it up: they cannot be read without it.",
      });
    this.key = key;
    return key;
  }
}
