export interface Bar {
  readonly label: string;
  readonly value: number;
  readonly isPeer: boolean;
}

const [labelWidth, barWidthMax, rowHeight, margin] = [230, 420, 26, 16];

/** A bar chart in SVG, on a ground of its own so that it reads on light and dark pages. */
export function barChart(title: string, bars: readonly Bar[]): string {
  const most = Math.max(...bars.map(({ value }) => value));
  const rows = bars
    .toSorted((a, b) => b.value - a.value)
    .map(({ label, value, isPeer }, at) => {
      const [top, width] = [margin + (at + 1) * rowHeight, Math.round((value / most) * barWidthMax)];
      return `<text x="${labelWidth - 8}" y="${top + 14}" text-anchor="end">${label}</text>
<rect x="${labelWidth}" y="${top}" width="${width}" height="${rowHeight - 8}" fill="${isPeer ? "#9aa3ad" : "#1f6feb"}"/>
<text x="${labelWidth + width + 6}" y="${top + 14}">${Math.round(value).toLocaleString("en")}</text>`;
    });
  const size = `width="${labelWidth + barWidthMax + 70}" height="${2 * margin + (bars.length + 1) * rowHeight}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="100%" height="100%" fill="#fff"/>
<text x="${margin}" y="${margin + 10}" font-weight="bold">${title}</text>
${rows.join("\n")}
</svg>
`;
}
