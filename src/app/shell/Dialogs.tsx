import { ColumnsDialog } from "../panels/cases/ColumnsDialog";
import { EffectDialog } from "../panels/experiments/EffectDialog";
import { ConflictDialog } from "../panels/library/ConflictDialog";
import { DownloadDialog } from "../panels/library/DownloadDialog";
import { NewLabDialog } from "../panels/library/NewLabDialog";
import { MessagesDialog } from "../panels/program/MessagesDialog";
import { ApprovalDialog, GuardDialog } from "../panels/servers/ApprovalDialog";
import { useLabView, useScreen, useSession } from "../parts/session";
import { lazyPart } from "../ui/lazy-part";
import { useEmbedded } from "../ui/page-hooks";
import { ConsentDialog } from "./ConsentDialog";

const CodeDialog = lazyPart("CodeDialog", () => import("../panels/editors/CodeDialog"));
const EmbeddedDialog = lazyPart("EmbeddedDialog", () => import("../panels/engine/EmbeddedDialog"));
const InstallDialog = lazyPart("InstallDialog", () => import("../panels/engine/InstallDialog"));

function EngineDialog() {
  const dialog = useEmbedded((state) => state.dialog);
  return dialog && (dialog === "embed" ? <EmbeddedDialog /> : <InstallDialog />);
}

function ExportedCode() {
  const { screen } = useSession();
  const name = useScreen((state) => state.exported);
  const view = useLabView().variants.find(({ spec }) => spec.name === name);
  return view && <CodeDialog view={view} onClose={() => screen.setState({ exported: null })} />;
}

/** Each is opened through its store, from anywhere. */
export const Dialogs = () => (
  <>
    <ConflictDialog />
    <DownloadDialog />
    <NewLabDialog />
    <MessagesDialog />
    <ColumnsDialog />
    <ApprovalDialog />
    <GuardDialog />
    <ConsentDialog />
    <EffectDialog />
    <EngineDialog />
    <ExportedCode />
  </>
);
