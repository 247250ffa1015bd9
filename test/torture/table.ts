const rowsPerChunk = 65_536;

/** Millions of rows outside the JavaScript heap, found by their call. A cell is a 32-bit integer or one of a few words. */
export class Table<Row extends { call: number }> {
  size = 0;
  readonly #columns: { name: string; isWord: boolean }[];
  readonly #chunks: Int32Array[] = [];
  readonly #words: string[] = [];
  readonly #wordNumbers = new Map<string, number>();
  /** By call, counting rows from 1. Each row begins with the number of its call's previous one. */
  #lastRows = new Int32Array(1024);

  /** `blank` gives the columns and their types. */
  constructor(blank: Row) {
    this.#columns = Object.entries(blank).map(([name, cell]) => ({ name, isWord: typeof cell === "string" }));
  }

  /** One more than the highest call that could have a row. */
  get callsMax() {
    return this.#lastRows.length;
  }

  add(row: Row) {
    if (!Number.isInteger(row.call) || row.call < 0) throw new Error(`This is about no call: ${JSON.stringify(row)}`);
    if (row.call >= this.#lastRows.length) {
      const grown = new Int32Array(2 * row.call);
      grown.set(this.#lastRows);
      this.#lastRows = grown;
    }
    if (this.size % rowsPerChunk === 0) this.#chunks.push(new Int32Array(rowsPerChunk * (this.#columns.length + 1)));
    const cells = this.#cellsOf(++this.size);
    cells[0] = this.#lastRows[row.call]!;
    this.#columns.forEach(({ name, isWord }, at) => (cells[at + 1] = isWord ? this.#numberOf(row[name]) : row[name]));
    this.#lastRows[row.call] = this.size;
  }

  /** In the order in which they were added. */
  of(call: number): Row[] {
    const rows: Row[] = [];
    for (let number = this.#lastRows[call]; number;) {
      const cells = this.#cellsOf(number);
      const row = {};
      this.#columns.forEach(
        ({ name, isWord }, at) => (row[name] = isWord ? this.#words[cells[at + 1]!] : cells[at + 1]),
      );
      rows.push(row as Row);
      number = cells[0];
    }
    return rows.reverse();
  }

  #cellsOf(number: number) {
    const width = this.#columns.length + 1;
    const start = ((number - 1) % rowsPerChunk) * width;
    return this.#chunks[Math.floor((number - 1) / rowsPerChunk)]!.subarray(start, start + width);
  }

  #numberOf(word: string) {
    if (!this.#wordNumbers.has(word)) this.#wordNumbers.set(word, this.#words.push(word) - 1);
    return this.#wordNumbers.get(word)!;
  }
}
