/** The files that macOS and Windows leave in a folder that was looked at or copied. */
export const isLitter = (name: string): boolean => /^(\.DS_Store|\._.*|Thumbs\.db|desktop\.ini)$/i.test(name);
