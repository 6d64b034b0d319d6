import type { ChangeLine } from "../../messages/improving";

const KINDS = { "+": "line-added", "-": "line-broken", " ": undefined };

export const ChangeLines = ({ lines }: { lines: readonly ChangeLine[] }) =>
  lines.length > 0 && (
    <div className="change-lines">
      {lines.map(({ sign, text, isNote }, index) => (
        <code key={index} className={KINDS[sign]} title={text}>
          {`${sign === "-" ? "−" : sign} `}
          {isNote ? <i>{text}</i> : text}
        </code>
      ))}
    </div>
  );
