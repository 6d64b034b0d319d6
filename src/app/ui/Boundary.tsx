import { Component, Suspense, type ReactNode } from "react";
import { toProblem, type Problem } from "../../core/base/problem";
import { ProblemNote } from "../../display/ProblemNote";
import { currentWords } from "../state/words";

/** A crash inside leaves the rest of the page working, and so does a part that is still being fetched. */
export class Boundary extends Component<{ children: ReactNode }, { problem: Problem | null }> {
  override state: { problem: Problem | null } = { problem: null };

  static getDerivedStateFromError(error: unknown) {
    return { problem: toProblem(error) };
  }

  override render() {
    const { problem } = this.state;
    if (!problem) return <Suspense>{this.props.children}</Suspense>;
    return (
      <ProblemNote problem={problem}>
        <button className="link" onClick={() => this.setState({ problem: null })}>
          {currentWords().common.retry}
        </button>
      </ProblemNote>
    );
  }
}
