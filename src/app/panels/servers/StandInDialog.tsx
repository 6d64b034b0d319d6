import { useState } from "react";
import { withStandIns } from "../../../core/edits/stand-ins";
import { useRecord, useSession } from "../../parts/session";
import { Checkbox } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

/** Only a first guess, for a server that does not say which tools read. */
const READER = /^(get|list|search|find|read|lookup|show|count|lire|lister|chercher)(?![a-z])/;

export function StandInDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const words = useWords().servers.lasting;
  const { lab } = useSession();
  const tools = useRecord(name).listing?.tools.flatMap((tool) => (tool.readOnly ? [] : tool.name)) ?? [];
  const [chosen, setChosen] = useState(tools.filter((tool) => !READER.test(tool)));
  function save(): void {
    if (lab.edit((files, view) => withStandIns(files, view, name, chosen), { label: words.stoodIn(chosen) })) onClose();
  }
  return (
    <Dialog title={words.standIn} onClose={onClose}>
      <p>{words.standInHint}</p>
      {tools.map((tool) => (
        <Checkbox
          key={tool}
          label={tool}
          checked={chosen.includes(tool)}
          onChange={(isChosen) => setChosen(tools.filter((each) => (each === tool ? isChosen : chosen.includes(each))))}
        />
      ))}
      <button className="button primary" disabled={chosen.length === 0} onClick={save}>
        {words.standInForThese}
      </button>
    </Dialog>
  );
}
