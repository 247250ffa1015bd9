import { CircleCheck, X } from "lucide-react";
import { useSyncExternalStore, type ReactNode } from "react";
import { visible } from "../words.js";

const briefMs = 6000;

let current: readonly string[] | undefined;
const changes = new EventTarget();

/** Says what an act did. A notice of several lines has something to copy, so it stays until it is closed. */
export function announce(lines: readonly string[] | undefined): void {
  current = lines;
  changes.dispatchEvent(new Event("change"));
  if (lines?.length === 1) setTimeout(() => current === lines && announce(undefined), briefMs);
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}

export function Notices(): ReactNode {
  const lines = useSyncExternalStore(subscribe, () => current);
  return (
    <div role="status" aria-label="Notices">
      {lines && (
        <div className="notice">
          <CircleCheck />
          <div>
            {lines.map((line, index) => (
              <p key={index}>{line.startsWith(" ") ? <code>{visible(line.trim())}</code> : visible(line)}</p>
            ))}
          </div>
          <button className="icon" aria-label="Close the notice" onClick={() => announce(undefined)}>
            <X />
          </button>
        </div>
      )}
    </div>
  );
}
