import { execFileSync } from "node:child_process";

/** Commits the folder as it is, making it a repository first if need be. */
export function commitAll(folder: string): void {
  const settings = ["-c", "user.name=test", "-c", "user.email=test@example.test"];
  const git = (...args: string[]) => execFileSync("git", [...settings, ...args], { cwd: folder, stdio: "pipe" });
  git("init");
  git("add", "--all");
  git("commit", "--allow-empty", "--message", "Snapshot");
}
