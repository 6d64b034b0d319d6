export function download(name: string, type: string, content: Blob | Iterable<string>): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    new Blob(typeof content === "string" || content instanceof Blob ? [content] : [...content], { type }),
  );
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
