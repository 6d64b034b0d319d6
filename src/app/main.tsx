import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "../display/theme.css";
import "./shell/shell.css";
import "../display/ui.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import { start } from "./shell/start";
import { queryClient } from "./state/engines";
import { loadWords } from "./state/words";

// In a browser that is too old, check-browser.js has put a message in its place.
const root = document.getElementById("root");

if (root)
  void loadWords().then(() => {
    void start();
    return createRoot(root).render(
      <StrictMode>
        <QueryClientProvider client={queryClient}>
          <App />
        </QueryClientProvider>
      </StrictMode>,
    );
  });
