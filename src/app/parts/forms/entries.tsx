// The pieces that the forms are made of.
import { Plus, X } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { Json, JsonObject } from "../../../core/base/json";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { useTyped } from "../../ui/typed";
import "./forms.css";

/** A named line. `onRemove` gives it a button. */
export function Entry({
  name,
  hint,
  onRemove,
  children,
}: {
  name: string;
  hint?: string;
  onRemove?: () => void;
  children: ReactNode;
}) {
  const t = useWords();
  return (
    <div className="entry">
      <span className="entry-name" title={hint}>
        {name}
      </span>
      {children}
      {onRemove && <IconButton icon={X} label={t.forms.remove(name)} onClick={onRemove} />}
    </div>
  );
}

export const AddButton = ({ children, ...props }: ComponentProps<"button">) => (
  <button type="button" className="link" {...props}>
    <Plus size={13} aria-hidden /> {children}
  </button>
);

interface TextProps {
  label: string;
  text: string;
  placeholder?: string;
  onChange: (text: string) => void;
}

export function TextBox({ label, text, placeholder, onChange }: TextProps) {
  const typed = useTyped(text, onChange);
  return <textarea rows={1} aria-label={label} placeholder={placeholder} {...typed} />;
}

/** A name is taken on Enter, or when the focus goes. */
export function NewName({ label, onAdd }: { label: string; onAdd: (name: string) => void }) {
  function add(input: HTMLInputElement): void {
    if (input.value.trim() !== "") onAdd(input.value.trim());
    input.value = "";
  }
  return (
    <input
      className="new-name"
      aria-label={label}
      placeholder={`+ ${label}`}
      onBlur={({ currentTarget }) => add(currentTarget)}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && add(currentTarget)}
    />
  );
}

interface ListProps<Item> {
  label: string;
  items: readonly Item[];
  blank: Item;
  adds: string;
  onChange: (items: Item[]) => void;
  children: (item: Item, label: string, onChange: (item: Item) => void, index: number) => ReactNode;
}

export function ListOf<Item>({ label, items, blank, adds, onChange, children }: ListProps<Item>) {
  const t = useWords();
  return (
    <div className="entry-list">
      {items.map((item, index) => (
        <div className="entry" key={index}>
          {children(item, `${label} ${index + 1}`, (changed) => onChange(items.with(index, changed)), index)}
          {(items.length > 1 || blank !== "") && (
            <IconButton
              icon={X}
              label={t.forms.remove(`${label} ${index + 1}`)}
              onClick={() => onChange(items.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
      <AddButton aria-label={`${adds}${t.colon}${label}`} onClick={() => onChange([...items, blank])}>
        {adds}
      </AddButton>
    </div>
  );
}

export const withMember = (object: JsonObject, key: string, value: Json | undefined): JsonObject =>
  value === undefined
    ? Object.fromEntries(Object.entries(object).filter(([other]) => other !== key))
    : { ...object, [key]: value };
