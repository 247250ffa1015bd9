import { Code, ConnectError } from "@connectrpc/connect";
import { useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query";
import { useEffect, useId, useRef, useState, type ComponentProps, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { readForm, type FormValues } from "./form.js";
import { announce } from "./notices.js";
import { Problem } from "./states.js";

/** An act, which gives the lines that say what it did. Even one that fails may have applied, so every view is read again. */
export function useAct<Input = void>(
  run: (input: Input) => Promise<readonly string[] | undefined>,
): UseMutationResult<readonly string[] | undefined, Error, Input> {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: run,
    onSuccess: announce,
    onSettled: () => void queries.invalidateQueries({ predicate: ({ meta }) => !meta?.["isDraft"] }),
  });
}

/** Only a rejection proves that nothing was done. */
export function ActProblem({ error }: { readonly error: Error }): ReactNode {
  const isInDoubt =
    error instanceof ConnectError && ![Code.InvalidArgument, Code.FailedPrecondition].includes(error.code);
  return (
    <Problem error={error} title={isInDoubt ? "This may or may not have gone through" : "That did not go through"} />
  );
}

interface Question {
  readonly title: string;
  readonly confirm: string;
  /** It takes something away, or cannot be undone. */
  readonly danger?: boolean;
  readonly run: (form: FormValues) => Promise<readonly string[] | undefined>;
  readonly children: ReactNode;
}

interface ActProps extends Question {
  readonly label: ReactNode;
  readonly button?: ComponentProps<"button">;
}

/** A button that asks first. The question is kept as it was asked, so that a refresh cannot change what is signed. */
export function Act({ label, button, ...question }: ActProps): ReactNode {
  const [asked, setAsked] = useState<Question>();
  return (
    <>
      <button type="button" {...button} onClick={() => setAsked(question)}>
        {label}
      </button>
      {asked && <Ask {...asked} onClose={() => setAsked(undefined)} />}
    </>
  );
}

export function Ask({
  title,
  confirm,
  danger,
  run,
  children,
  onClose,
}: Question & { readonly onClose: () => void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const { mutate, isPending, error } = useAct(run);
  const close = (): void => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);
  return createPortal(
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={onClose}
      onCancel={(event) => isPending && event.preventDefault()}
    >
      <form onSubmit={readForm((form) => !isPending && mutate(form, { onSuccess: close }))}>
        <h2 id={titleId}>{title}</h2>
        {children}
        {error && <ActProblem error={error} />}
        <div className="row end">
          <button type="button" disabled={isPending} onClick={close}>
            Cancel
          </button>
          <button className={danger ? "danger" : "primary"} aria-busy={isPending}>
            {confirm}
          </button>
        </div>
      </form>
    </dialog>,
    document.body,
  );
}
