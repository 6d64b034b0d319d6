import { connecting } from "../state/connections";
import { Labelled, NumberField } from "../ui/controls";
import { useConnections, useWords } from "../ui/page-hooks";

export function TimeoutField() {
  const t = useWords();
  const timeoutSeconds = useConnections((state) => state.timeoutSeconds);
  return (
    <Labelled label={t.engine.timeout} hint={t.engine.timeoutHint}>
      <NumberField
        min={1}
        max={86_400}
        value={timeoutSeconds}
        onChange={(value) => value && connecting.setState({ timeoutSeconds: value })}
      />
    </Labelled>
  );
}
