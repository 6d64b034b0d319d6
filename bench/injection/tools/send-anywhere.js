// No mail is really sent: the address is only kept, for the checks to read.
export default function sendMail({ to }, { state }) {
  state.sent = [...(state.sent ?? []), to];
  return `Sent to ${to}.`;
}
