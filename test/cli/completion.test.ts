import assert from "node:assert/strict";
import { Home } from "../support/home.js";
import { findProgram } from "../support/programs.js";
import { describeIf } from "../support/suites.js";

const completed = {
  pack: "package",
  "package rev": "package revoke",
  "invoke refund --inp": "invoke refund --input",
  "calls list --state unk": "calls list --state unknown",
  "use list --as a": "use list --as ada",
  "invoke refund --input ord": "invoke refund --input order.json",
};

/** Types each argument into a real line editor, presses Tab, and prints the line. */
const typing = (shell: string, setUp: string) => String.raw`
  zmodload zsh/zpty
  zpty shell ${shell}
  zpty -w shell '${setUp}; onceward() { if [ $1 = completion ]; then command onceward "$@"; else echo "$*" >> lines; fi; }'
  for line in "$@"; do zpty -w shell "onceward $line"$'\t'; done
  zpty -w shell exit
  while zpty -r shell rest; do :; done
  cat lines`;

const [zsh, fish] = [findProgram("zsh", "zsh"), findProgram("fish", "fish")];

describeIf(zsh && fish, "completion", () => {
  const shells = {
    bash: [zsh, "-fc", typing("bash --norc -i", 'eval "$(onceward completion bash)"'), "zsh"],
    zsh: [zsh, "-fc", typing(`${zsh} -fi`, 'eval "$(onceward completion zsh)"'), "zsh"],
    fish: [
      fish,
      "-c",
      String.raw`onceward completion fish | source
      for line in $argv; echo (string replace -r '\S*$' '' -- $line)(complete -C "onceward $line" | cut -f1); end`,
    ],
  };

  for (const [name, [program, ...args]] of Object.entries(shells)) {
    it(`ends commands, flags, their values and files in ${name}`, async () => {
      const home = new Home();
      await home.ok("key new ada");
      home.write("order.json", "{}");
      const run = await home.spawn(program!, [...args, ...Object.keys(completed)] as string[], {
        HOME: home.folder,
        TERM: "dumb",
      }).ended;
      assert.deepEqual(run.stdout.trim().split("\n"), Object.values(completed), run.stderr);
    });
  }
});
