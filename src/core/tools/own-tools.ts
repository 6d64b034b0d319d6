// The tools that a variant can serve to another program.
import type { Tool } from "../lab/tools-file";

export const isServable = ({ runner }: Tool): boolean => ["script", "builtin", "result"].includes(runner.kind);
