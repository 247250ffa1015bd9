import type { Command } from "commander";
import type { Definition } from "../command.js";
import { Failure } from "../failure.js";
import { hostNames, keyNames } from "../home.js";

type CreateProgram = (isWanted: (name: string) => boolean) => Promise<Command>;

/** Each passes the words up to the cursor, and offers files where nothing comes back. */
const scripts = new Map(
  Object.entries({
    bash: `_onceward() {
  local IFS=$'\\n'
  COMPREPLY=($(onceward completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _onceward onceward`,
    zsh: `_onceward() {
  local -a found
  found=(\${(f)"$(onceward completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _onceward onceward`,
    fish: `function __onceward
  set -l words (commandline -opc)
  set -l last (commandline -ct)
  set -l found (onceward completion fish -- $words[2..] "$last" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$last"; end
end
complete -c onceward -f -a '(__onceward)'`,
  }),
);

export const completion = (createProgram: CreateProgram): Definition => ({
  usage: "completion <shell> [words...]",
  about: "Print the script that completes commands in bash, zsh or fish. Given words, print what may end the last.",
  example: 'eval "$(onceward completion bash)"\n  onceward completion fish | source',
  async run(_, shell, ...words) {
    const script = scripts.get(shell);
    if (script === undefined)
      throw new Failure("usage", `there is no completion for ${shell}: write bash, zsh or fish`);
    const last = words.pop();
    if (last === undefined) return { json: { script }, lines: script.split("\n") };
    const program = await createProgram((name) => name === words[0]);
    const found = candidates(program, words, last).filter((word) => word.startsWith(last));
    return { json: found, lines: found };
  },
});

function candidates(program: Command, before: readonly string[], last: string): readonly string[] {
  const command = before.reduce(
    (parent, word) => parent.commands.find((each) => each.name() === word) ?? parent,
    program,
  );
  const pending = command.options.find(({ long, required }) => required && long === before.at(-1));
  if (pending?.long === "--on") return hostNames();
  if (pending?.long === "--as" || pending?.long === "--signer") return keyNames();
  if (pending) return pending.argChoices ?? [];
  if (last.startsWith("-")) return [...command.options.flatMap(({ long }) => long ?? []), "--help"];
  return command.commands.map((each) => each.name());
}
