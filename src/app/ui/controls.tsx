import type { LucideIcon } from "lucide-react";
import { useState, type ComponentProps, type ReactNode } from "react";

export function IconButton({
  icon: Icon,
  label,
  ...props
}: { icon: LucideIcon; label: string } & ComponentProps<"button">) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...props}>
      <Icon size={15} aria-hidden />
    </button>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value | null;
  options: readonly (readonly [Value, ReactNode])[];
  onChange: (value: Value) => void;
  look?: "segmented" | "tabs";
}

export function Choice<Value extends string>({
  label,
  value,
  options,
  onChange,
  look = "segmented",
}: ChoiceProps<Value>) {
  return (
    <fieldset className={look} aria-label={label}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function Checkbox({
  label,
  hint,
  checked,
  onChange,
}: {
  label: string;
  hint?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}) {
  return (
    <label className="checkbox" title={hint}>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

interface NumberFieldProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  value: number | null;
  min: number;
  max?: number;
  /** With a placeholder, the field may be left empty, which gives `null`. */
  onChange: (value: number | null) => void;
}

/** Passes on only what is valid, and leaves what is half typed alone until the focus goes. */
export function NumberField({ value, onChange, ...props }: NumberFieldProps) {
  const [draft, setDraft] = useState<string | null>(null);
  function change({ target }: { target: HTMLInputElement }): void {
    setDraft(target.value);
    if (target.validity.valid) onChange(target.value === "" ? null : target.valueAsNumber);
  }
  return (
    <input
      type="number"
      max={1e9}
      required={props.placeholder === undefined}
      value={draft ?? value ?? ""}
      onChange={change}
      onBlur={() => setDraft(null)}
      {...props}
    />
  );
}

export function Labelled({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <label className="labelled" title={hint}>
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

interface FileButtonProps {
  label: string;
  accept?: string;
  folder?: boolean;
  multiple?: boolean;
  onPick: (files: FileList) => void;
}

export function FileButton({ label, accept, folder = false, multiple, onPick }: FileButtonProps) {
  return (
    <label className="button file-button">
      {label}
      <input
        type="file"
        className="unseen"
        accept={accept}
        multiple={multiple}
        ref={(input) => void input?.toggleAttribute("webkitdirectory", folder)}
        // The same file can then be picked again, once it is mended.
        onClick={({ currentTarget }) => (currentTarget.value = "")}
        onChange={({ target }) => target.files?.length && onPick(target.files)}
      />
    </label>
  );
}

/** Sending it never leaves the page. */
export function Form({
  className = "stack",
  onSend,
  children,
}: {
  className?: string;
  onSend: () => void;
  children: ReactNode;
}) {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSend();
      }}
    >
      {children}
    </form>
  );
}

export const TableHead = ({ titles }: { titles: readonly ReactNode[] }) => (
  <thead>
    <tr>
      {titles.map((title, index) => (
        <th key={index}>{title}</th>
      ))}
    </tr>
  </thead>
);
