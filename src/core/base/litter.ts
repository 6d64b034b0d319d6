/** The files that macOS, Windows and Excel leave in a folder that was looked at, copied or has a workbook open. */
export const isLitter = (name: string): boolean =>
  /^(\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|~\$.*\.xlsx)$/i.test(name);
