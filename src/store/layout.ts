/** Where one person's files are: the vault's owner, or one user of an app. All paths are absolute. */
export interface Layout {
  /** The vault as a whole. */
  vault: string;
  /** This person's tree, with `global/`, `projects/`, `inbox/` and `archive/` in it. */
  root: string;
  /** Snapshots. The config may put this anywhere, so only files that `mem` named are ever removed from it. */
  raw: string;
  /** Everything that can be rebuilt. The same care applies. */
  index: string;
  /** What cannot be rebuilt, and travels with the vault. */
  state: string;
  /** What belongs to this machine: recall counts, folder links, the lock. Ignored by git. */
  local: string;
}
