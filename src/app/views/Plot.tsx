import { letterOf } from "../../display/badges";
import { useWords } from "../ui/page-hooks";

export interface PlotPoint {
  x: number;
  score: number;
  interval: readonly [number, number];
  /** The variant's place, which gives its letter and colour. */
  variant: number;
  title: string;
  /** The x and score of an earlier point that this one can be compared with. */
  from?: readonly [number, number];
}

const [WIDTH, HEIGHT, LEFT, BOTTOM, MARGIN] = [440, 190, 44, 36, 14];

const RADIUS = 7.5;

/** Scores with their intervals, against some other figure. */
export function Plot({
  label,
  axis,
  ticks,
  points,
}: {
  label: string;
  axis: string;
  ticks: readonly number[];
  points: readonly PlotPoint[];
}) {
  const t = useWords();
  const [least = 0, most = 1] = [ticks[0], ticks.at(-1)];
  const xOf = (x: number) =>
    LEFT + 2 * MARGIN + (most === least ? 0.5 : (x - least) / (most - least)) * (WIDTH - LEFT - 4 * MARGIN);
  const yOf = (score: number) => MARGIN + (1 - score) * (HEIGHT - BOTTOM - MARGIN);
  // A letter that would cover another moves aside, and a stroke ties it to its place.
  const letters: { left: number; top: number }[] = [];
  for (const { x, score } of points) {
    const place = { left: xOf(x), top: yOf(score) };
    const step = place.left > WIDTH * 0.7 ? -2 : 2;
    while (letters.some(({ left, top }) => Math.hypot(left - place.left, top - place.top) < 2 * RADIUS))
      place.left += step;
    letters.push(place);
  }
  return (
    <figure className="plot" aria-label={label}>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`}>
        {[0, 0.25, 0.5, 0.75, 1].map((score) => (
          <g key={score}>
            <line className="rule" x1={LEFT} x2={WIDTH} y1={yOf(score)} y2={yOf(score)} />
            <text x={LEFT - 6} y={yOf(score) + 4} textAnchor="end">
              {t.percent(score)}
            </text>
          </g>
        ))}
        {ticks.map((tick) => (
          <text key={tick} x={xOf(tick)} y={HEIGHT - BOTTOM + 18} textAnchor="middle">
            {t.number(tick)}
          </text>
        ))}
        <text x={(LEFT + WIDTH) / 2} y={HEIGHT - 3} textAnchor="middle">
          {axis}
        </text>
        {points.map(({ x, score, interval: [low, high], variant, from }, index) => (
          <g key={index} className={`letter-${variant % 6}`}>
            {from && <line x1={xOf(from[0])} y1={yOf(from[1])} x2={xOf(x)} y2={yOf(score)} />}
            <path
              d={`M${xOf(x) - 3} ${yOf(low)}h6h-3V${yOf(high)}h3h-6M${xOf(x)} ${yOf(score)}H${letters[index]?.left}`}
            />
          </g>
        ))}
        {points.map(({ score, variant, title }, index) => (
          <g key={index} className={`point letter-${variant % 6}`}>
            <title>{title}</title>
            <circle cx={letters[index]?.left} cy={yOf(score)} r={RADIUS} />
            <text x={letters[index]?.left} y={yOf(score) + 3.5} textAnchor="middle">
              {letterOf(variant)}
            </text>
          </g>
        ))}
      </svg>
    </figure>
  );
}
