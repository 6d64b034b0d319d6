import { isFromCommand } from "../platform/command";
import { notify } from "../state/notices";
import { currentWords } from "../state/words";

/** Only for a copy on a static host: the `etabli` command is on this computer already. */
export async function keepOffline(): Promise<void> {
  if (isFromCommand || !import.meta.env.PROD || !("serviceWorker" in navigator)) return;
  const registration = await navigator.serviceWorker.register("service-worker.js");
  const announce = () =>
    registration.waiting && registration.active && notify({ text: currentWords().notices.newVersion });
  const watch = () => registration.installing?.addEventListener("statechange", announce);
  registration.addEventListener("updatefound", watch);
  watch();
  announce();
}
