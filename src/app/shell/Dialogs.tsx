import { ColumnsDialog } from "../panels/cases/ColumnsDialog";
import { EmbeddedDialog } from "../panels/engine/EmbeddedDialog";
import { EffectDialog } from "../panels/experiments/EffectDialog";
import { ConflictDialog } from "../panels/library/ConflictDialog";
import { DownloadDialog } from "../panels/library/DownloadDialog";
import { ApprovalDialog, GuardDialog } from "../panels/servers/ApprovalDialog";
import { ConsentDialog } from "./ConsentDialog";

/** Each is opened through its store, from anywhere. */
export const Dialogs = () => (
  <>
    <ConflictDialog />
    <DownloadDialog />
    <ColumnsDialog />
    <ApprovalDialog />
    <GuardDialog />
    <ConsentDialog />
    <EffectDialog />
    <EmbeddedDialog />
  </>
);
