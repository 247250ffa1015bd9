import type { ReactNode } from "react";

interface TableProps<Row> {
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row, index: number) => string | number;
  /** By heading. `Select` and `Actions` hold controls, and only a screen reader is told those headings. */
  readonly columns: Readonly<Record<string, (row: Row) => ReactNode>>;
  readonly empty?: ReactNode;
}

const controls: Readonly<Record<string, string>> = { Select: "select", Actions: "actions" };

export function Table<Row>({ rows, keyOf, columns, empty }: TableProps<Row>): ReactNode {
  if (rows.length === 0) return empty;
  return (
    <table>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} scope="col">
              <span className={controls[heading] && "unseen"}>{heading}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf(row, index)}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading} data-heading={heading} className={controls[heading]}>
                <div>{cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
