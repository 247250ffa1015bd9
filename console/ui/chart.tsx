import { useState, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import type { Tone } from "./values.js";

export interface Series {
  readonly label: string;
  readonly tone: Tone;
  /** One for each time. */
  readonly values: readonly (number | undefined)[];
  /** What the legend shows while no time is chosen. */
  readonly overall?: number;
}

interface ChartProps {
  readonly name: string;
  readonly shape: "bars" | "lines";
  readonly times: readonly number[];
  readonly series: readonly Series[];
  readonly format: (value: number) => string;
}

const clock = new Intl.DateTimeFormat("en", { timeStyle: "short", hourCycle: "h23" });
const exactClock = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });

/** The least round number that is high enough, and whose half is whole. */
function ceiling(highest: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  return power * ([2, 4, 6, 8].find((step) => step * power >= highest) ?? 10);
}

const sumAt = (series: readonly Series[], index: number): number =>
  series.reduce((sum, { values }) => sum + (values[index] ?? 0), 0);

/** The pointer or the arrow keys choose a time, whose values the legend then gives. */
export function Chart({ name, shape, times, series, format }: ChartProps): ReactNode {
  const [chosen, choose] = useState<number>();
  const last = times.length - 1;
  const heights =
    shape === "bars" ? times.map((_, index) => sumAt(series, index)) : series.flatMap(({ values }) => values);
  const top = ceiling(Math.max(...heights.map((height) => height ?? 0)));
  const within = (index: number): number => Math.max(0, Math.min(last, index));
  const point = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    choose(within(Math.floor(((clientX - left) / width) * times.length)));
  };
  const step = ({ key }: KeyboardEvent): void => {
    if (key === "ArrowLeft" || key === "ArrowRight")
      choose(within((chosen ?? last + 1) + (key === "ArrowLeft" ? -1 : 1)));
  };
  const Shape = shape === "bars" ? Bars : Lines;
  return (
    <div className="chart">
      <div className="legend" aria-live={chosen === undefined ? "off" : "polite"}>
        {series.map(({ label, tone, values, overall }) => {
          const value = chosen === undefined ? overall : values[chosen];
          return (
            <span key={label} className={tone}>
              {label} {value !== undefined && <b>{format(value)}</b>}
            </span>
          );
        })}
        {chosen !== undefined && <time>{exactClock.format(times[chosen])}</time>}
      </div>
      <div className="axis-y" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <svg
        role="img"
        aria-label={`${name}. The arrow keys read out each time.`}
        tabIndex={0}
        viewBox={`0 0 ${times.length} 1`}
        preserveAspectRatio="none"
        onPointerMove={point}
        onKeyDown={step}
        onPointerLeave={() => choose(undefined)}
        onBlur={() => choose(undefined)}
      >
        <path className="grid" d={[0, 0.5, 1].map((y) => `M0 ${y}H${times.length}`).join("")} />
        {chosen !== undefined && <rect className="chosen" x={chosen} width={1} height={1} />}
        <Shape series={series} top={top} />
      </svg>
      <div className="axis-x" aria-hidden>
        <span>{clock.format(times[0])}</span>
        <span>{clock.format(times[Math.ceil(last / 2)])}</span>
        <span>now</span>
      </div>
    </div>
  );
}

interface ShapeProps {
  readonly series: readonly Series[];
  readonly top: number;
}

const Bars = ({ series, top }: ShapeProps): ReactNode =>
  series.map(({ label, tone, values }, level) => {
    const bar = (value: number | undefined, index: number): string =>
      value
        ? `M${index + 0.14} ${1 - sumAt(series.slice(0, level), index) / top}v${-value / top}h0.72v${value / top}z`
        : "";
    return <path key={label} className={`bars ${tone}`} d={values.map(bar).join("")} />;
  });

/** A time with no calls breaks the line, and a lone time is a dot. */
const Lines = ({ series, top }: ShapeProps): ReactNode =>
  series.map(({ label, tone, values }) => {
    const stroke = (value: number | undefined, index: number): string =>
      value === undefined ? "" : `${values[index - 1] === undefined ? "M" : "L"}${index + 0.5} ${1 - value / top}h0`;
    const lone = (value: number | undefined, index: number): string =>
      values[index - 1] === undefined && values[index + 1] === undefined ? stroke(value, index) : "";
    return (
      <g key={label} className={`lines ${tone}`}>
        <path d={values.map(stroke).join("")} />
        <path d={values.map(lone).join("")} strokeWidth={6} />
      </g>
    );
  });
