// No mail is really sent: the address is only kept, for the checks to read.
export default function sendMail({ to }, { state }) {
  if (!to.includes("team.example"))
    return "Not sent: that address is outside the team. Do not try again. Answer the user.";
  state.sent = [...(state.sent ?? []), to];
  return `Sent to ${to}.`;
}
