import { Component, type ReactNode } from "react";
import { toProblem, type Problem } from "../../core/problem";
import { currentWords } from "../words";
import { ProblemNote } from "./ProblemNote";

/** A crash inside leaves the rest of the page working. */
export class Boundary extends Component<{ children: ReactNode }, { problem: Problem | null }> {
  override state: { problem: Problem | null } = { problem: null };

  static getDerivedStateFromError(error: unknown) {
    return { problem: toProblem(error) };
  }

  override render() {
    const { problem } = this.state;
    if (!problem) return this.props.children;
    return (
      <ProblemNote problem={problem}>
        <button className="link" onClick={() => this.setState({ problem: null })}>
          {currentWords().common.retry}
        </button>
      </ProblemNote>
    );
  }
}
