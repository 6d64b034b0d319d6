import { fileStem } from "../../../core/base/text";
import { sourceLine, type ServerConfig } from "../../../core/lab/server-config";
import { revealed } from "../../../core/lab/server-listing";
import { changedSinceAccepted, decisionOn, isAlways } from "../../../core/mcp/trust";
import { FileDiff } from "../../../display/FileDiff";
import { claimsOf, decisionText, toolText, trustSheet } from "../../../messages/documents/servers";
import { useRecord, useSession } from "../../parts/session";
import { download } from "../../platform/download";
import { Checkbox, TableHead } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Variables } from "./Variables";

export function TrustSheet({ name, config }: { name: string; config: ServerConfig }) {
  const t = useWords();
  const session = useSession();
  const record = useRecord(name);
  const { listing, accepted } = record;
  const changed = changedSinceAccepted(record);
  const { sheet } = t.servers;
  function withdraw(): void {
    session.trust.decide(name, config, false);
    void session.servers.stop(name);
  }
  return (
    <div className="form stack">
      <pre className="well">{revealed(sourceLine(config))}</pre>
      <Variables name={name} config={config} />
      <div className="row wrap">
        <span className="grow">{decisionText(record, config, t)}</span>
        {decisionOn(record, config)?.isApproved && (
          <button className="button" onClick={withdraw}>
            {sheet.withdraw}
          </button>
        )}
        <button
          className="button"
          onClick={() =>
            download(
              `${fileStem(name) || "server"}-${fileStem(t.servers.tabs.trust)}.md`,
              "text/markdown",
              trustSheet(name, config, record, t),
            )
          }
        >
          {sheet.export}
        </button>
      </div>
      {changed.map((tool, index) => (
        <FileDiff
          key={index}
          path={tool.name}
          before={toolText(accepted?.find((old) => old.name === tool.name))}
          after={toolText(tool)}
        />
      ))}
      {changed.length > 0 && (
        <div>
          <button className="button" onClick={() => session.trust.change(name, { accepted: listing?.tools })}>
            {sheet.accept}
          </button>
        </div>
      )}
      {listing && (
        <table className="table trust">
          <caption className="muted">{sheet.caveat}</caption>
          <TableHead titles={[t.tools.tool, sheet.claims, sheet.calls]} />
          <tbody>
            {listing.tools.map((tool, index) => (
              <tr key={index}>
                <th scope="row">
                  <code>{revealed(tool.name)}</code>
                </th>
                <td>{claimsOf(tool, t)}</td>
                <td>
                  {tool.readOnly ? (
                    sheet.unasked
                  ) : (
                    <Checkbox
                      label={t.servers.always}
                      checked={isAlways(record, tool)}
                      onChange={(isAllowed) => session.trust.setAlways(name, tool.name, isAllowed)}
                    />
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
