import { useEffect, useId, useRef, type ReactNode } from "react";
import { Link } from "wouter";

interface PageProps {
  readonly title: string;
  readonly about?: ReactNode;
  readonly parent?: readonly [label: string, path: string];
  readonly status?: ReactNode;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export function Page({ title, about, parent, status, actions, children }: PageProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  // No document loads between pages, so the keyboard and a screen reader must be brought along.
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  return (
    <>
      <title>{`${title} · Onceward`}</title>
      <div className="page-head">
        <div>
          {parent && (
            <Link className="parent" href={parent[1]}>
              {parent[0]}
            </Link>
          )}
          <div className="row">
            <h1 ref={heading} tabIndex={-1}>
              {title}
            </h1>
            {status}
          </div>
          {about && <p className="muted">{about}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </>
  );
}

interface CardProps {
  readonly title?: string;
  readonly aside?: ReactNode;
  readonly children: ReactNode;
}

export function Card({ title, aside, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={title && id}>
      {title && (
        <div className="card-head">
          <h2 id={id}>{title}</h2>
          {aside && <div className="row">{aside}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

/** Labelled values, leaving out the empty ones. */
export const Facts = ({ of }: { readonly of: Readonly<Record<string, ReactNode>> }): ReactNode => (
  <dl className="facts">
    {Object.entries(of)
      .filter(([, value]) => (Array.isArray(value) ? value.length > 0 : Boolean(value)))
      .map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

/** One to a line, for a value of `Facts`. */
export const listed = (items: readonly ReactNode[]): ReactNode[] =>
  items.map((item, index) => <div key={index}>{item}</div>);
