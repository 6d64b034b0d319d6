import { QueryClient } from "@tanstack/react-query";

// By default every query pauses while the browser is offline, but a local engine still answers.
export const queryClient = new QueryClient({ defaultOptions: { queries: { networkMode: "always", retry: false } } });
