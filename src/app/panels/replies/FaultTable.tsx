// The faults that the user has named, by variant, and the way from one to a check.
import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { memo } from "../../../core/base/memo";
import { attempt } from "../../../core/base/problem";
import { hasCheck, sharedChecks } from "../../../core/edits/edit-checks";
import { faultNames, type Opinions } from "../../../core/marks/opinions";
import { readReplies } from "../../../core/reading/read-replies";
import { countFaults } from "../../../core/report/report";
import { VariantName } from "../../../display/badges";
import { useLab, useLabView, useSession } from "../../parts/session";
import { NameDialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { BestOffer } from "./BestOffer";
import { CheckDialog } from "./CheckDialog";
import { KeyButton } from "./KeyButton";
import type { Replies } from "./use-reading";

/** A fault that was counted at once would tell whose reply is being read. */
const withoutFaultsOf = memo((opinions: Opinions, asked: string | undefined): Opinions => ({
  ...opinions,
  faults: new Map([...opinions.faults].filter(([each]) => each !== asked)),
}));

const readIn = memo(readReplies);
const readByVariant = memo((...[all, cases, opinions]: Parameters<typeof readReplies>) =>
  all.map((standing) => readReplies([standing], cases, opinions)),
);

export function FaultTable({ replies: { all, item, answer, position } }: { replies: Replies }) {
  const t = useWords();
  const { reading } = useSession();
  const { cases, opinions } = useLabView();
  const [dialog, setDialog] = useState<{ to: "rename" | "check"; fault: string } | null>(null);
  const hidden = answer || all.length === 1 ? undefined : item?.case.askedHash;
  const counted = withoutFaultsOf(opinions, hidden);
  const counts = all.map((standing) => countFaults(standing, counted));
  const read = readIn(all, cases.cases, opinions);
  const totals = readByVariant(all, cases.cases, opinions).map(
    (own) => own.filter((reply) => reply.case.askedHash !== hidden).length,
  );
  const names = faultNames(opinions);
  const lab = useLab(({ open }) => open);
  const shared = attempt(() => sharedChecks(lab)).value ?? {};
  const isChecked = (fault: string) =>
    hasCheck(shared, position.checked.get(fault) ?? { key: "rubric", value: t.offers.criterion(fault) });
  const canCheck = (fault: string) => read.some(({ faults }) => faults.includes(fault));
  const next = names.find((fault) => canCheck(fault) && !isChecked(fault));
  const close = () => setDialog(null);
  return (
    <section className="card faults" aria-label={t.replies.faults}>
      <h2>{t.replies.faults}</h2>
      {names.length === 0 && <p className="muted">{t.replies.noFaults}</p>}
      {names.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>
                <span className="unseen">{t.replies.fault}</span>
              </th>
              {all.map(({ view }) => (
                <th key={view.spec.name} title={view.spec.name}>
                  <VariantName index={view.index} name={view.spec.name} />
                </th>
              ))}
              <td aria-hidden />
            </tr>
          </thead>
          <tbody>
            {names.map((fault) => (
              <tr key={fault}>
                <th scope="row">{fault}</th>
                {counts.map((own, column) => (
                  <td key={column}>{own.find((each) => each.fault === fault)?.count ?? (totals[column] ? 0 : "–")}</td>
                ))}
                <td aria-label={t.editors.more(fault)}>
                  <Popover
                    className="icon-button"
                    label={t.editors.more(fault)}
                    face={<Ellipsis size={15} aria-hidden />}
                  >
                    <MenuItem disabled={!canCheck(fault)} onClick={() => setDialog({ to: "check", fault })}>
                      {t.offers.title(fault)}
                    </MenuItem>
                    <MenuItem onClick={() => setDialog({ to: "rename", fault })}>{t.replies.rename}</MenuItem>
                  </Popover>
                </td>
              </tr>
            ))}
          </tbody>
          <tfoot className="muted">
            <tr>
              <th scope="row">{t.replies.repliesRead}</th>
              {totals.map((total, column) => (
                <td key={column}>{total}</td>
              ))}
              <td aria-hidden />
            </tr>
          </tfoot>
        </table>
      )}
      {next !== undefined && (
        <>
          <KeyButton hotkey={t.replies.keys.check} onPress={() => setDialog({ to: "check", fault: next })}>
            <span className="clip">{t.offers.title(next)}</span>
          </KeyButton>
          <BestOffer fault={next} replies={read} />
        </>
      )}
      {dialog?.to === "rename" && (
        <NameDialog
          title={t.replies.renameTitle}
          name={dialog.fault}
          onSubmit={(name) => reading.renameFault(dialog.fault, name)}
          onClose={close}
        />
      )}
      {dialog?.to === "check" && (
        <CheckDialog
          fault={dialog.fault}
          replies={read}
          onAccept={(check) => reading.noteCheck(dialog.fault, check)}
          onClose={close}
        />
      )}
    </section>
  );
}
