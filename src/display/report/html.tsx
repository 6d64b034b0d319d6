// The report as one page that needs nothing else: no script, no font and no request.
import { renderToStaticMarkup } from "react-dom/server";
import { withoutHomes } from "../../core/edits/for-sharing";
import type { Words } from "../../messages/languages";
import { wordsOnScreen } from "../../messages/on-screen";
import bar from "../score-bar.css?inline";
import theme from "../theme.css?inline";
import ui from "../ui.css?inline";
import { WordsContext } from "../words";
import own from "./report.css?inline";
import { ReportPage, type Subject } from "./ReportPage";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

export function toHtml(subject: Subject, t: Words): string {
  const html = renderToStaticMarkup(
    <html lang={t.language}>
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta httpEquiv="Content-Security-Policy" content={POLICY} />
        <title>{subject.report.title}</title>
        <style>{[theme, ui, bar, own].join("")}</style>
      </head>
      <body>
        <WordsContext value={wordsOnScreen(t, () => subject.lab)}>
          <ReportPage {...subject} />
        </WordsContext>
      </body>
    </html>,
  );
  return withoutHomes(`<!doctype html>\n${html}\n`);
}
