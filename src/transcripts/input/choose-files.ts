import { posix } from "node:path";

const { basename, dirname } = posix;

/** The files worth opening in a folder or a zip, in natural order. Paths are relative, with `/`. */
export function chooseFiles(paths: string[]): string[] {
  const all = new Set(paths);
  const folders = new Set(paths.map(dirname));
  const holders = new Set(paths.map(exportFolderOf));
  // An account's export also holds uploads, which can look like chats.
  const exports = new Set(paths.filter((path) => COMPANION.test(basename(path))).map(dirname));
  const inExport = (path: string): boolean =>
    foldersAbove(path).some((at) => exports.has(at) && holders.has(at));
  return paths
    .filter((path) => READABLE.test(path) && !NEVER.test(basename(path)))
    .filter((path) => !path.split("/").slice(0, -1).some(isSkippedFolder))
    .filter((path) => exportFolderOf(path) !== undefined || !inExport(path))
    .filter((path) => !isGeminiCopy(path, all, folders))
    .sort(new Intl.Collator("en", { numeric: true }).compare);
}

export function isSkippedFolder(name: string): boolean {
  if (name.startsWith(".")) return name !== "." && !TOOL_FOLDERS.has(name);
  return /^(?:__MACOSX|node_modules|subagents|tool-results|file-history|plugins)$|_files$/.test(name);
}

const TOOL_FOLDERS = new Set([".specstory", ".claude", ".codex", ".gemini", ".cursor"]);
const READABLE = /\.(?:jsonl?|ndjson|md|markdown|txt|zip|jsonl\.zst)$/i;
/** Account details, credentials, indexes and subagents' files. */
const NEVER =
  /^(?:\.|(?:users?|login_history|auth|oauth_creds|google_accounts|shared_conversations|message_feedback|chat_session_index|export_manifest)\.json$|agent-[\w-]+\.jsonl$|(?:light_metadata|projects|memories|frames)-\d+\.zip$)/i;
const COMPANION = /^(?:users?\.json|chat\.html|(?:export_)?manifest\.json|chat_session_index\.json)$/i;

/** The top folder of the export, if this is a file in which an export keeps conversations. */
function exportFolderOf(path: string): string | undefined {
  if (/^conversations(?:-\d+)?\.(?:json|zip)$/i.test(basename(path))) return dirname(path);
  return /(?:^|\/)chat_sessions\/[^/]+\.json$/.test(path) ? dirname(dirname(path)) : undefined;
}

function foldersAbove(path: string): string[] {
  const parts = path.split("/").slice(0, -1).slice(0, 32);
  return [".", ...parts.map((_, index) => parts.slice(0, index + 1).join("/"))];
}

/** Gemini CLI lists all prompts again in `logs.json`, and rewrites an older `.json` as `.jsonl` on resuming. */
function isGeminiCopy(path: string, all: Set<string>, folders: Set<string>): boolean {
  if (basename(path) === "logs.json") return folders.has(posix.join(dirname(path), "chats"));
  return /^session-.*\.json$/.test(basename(path)) && all.has(`${path}l`);
}
