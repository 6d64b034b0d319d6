// A guess at which settings of a server are secret. A wrong one either shares a key or blots out an ordinary word.

const SECRET_WORD =
  /(key|token|secret|password|passwd|passphrase|credentials?|cookies?|jeton|motdepasse)$|^(auth|authorization|pass|pw|pwd|pat|dsn|secrets|cle|clef|mdp|passe)$/;
const NOT_SECRET_WORD = /^((mon|don|tur|hoc|whis|hot)key)$/;
/** As the last word, these make it a setting about a secret, such as `KEY_FILE`. */
const ABOUT_ONE =
  /^(file|path|dir|url|endpoint|mode|type|method|provider|header|name|limit|length|count|ttl|expiry|timeout|enabled|required)$/;
/** As the word before `key` or `token`, these make it another kind of one. */
const OTHER_KIND = /^(sort|primary|foreign|partition|cache|project|max|stop)$/;

export const SCHEME = /^(?:Bearer|Basic|Token) +/i;
export const PASSWORD_IN_URL = /(?<=:\/\/[^/:@\s]*:)[^/@\s]+(?=@)/;

export function isSecretName(name: string): boolean {
  const words =
    name
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  if (name === "PWD" || ABOUT_ONE.test(words.at(-1) ?? "")) return false;
  return words.some(
    (word, index) =>
      SECRET_WORD.test(word) &&
      !NOT_SECRET_WORD.test(word) &&
      !(/^(key|token)$/.test(word) && OTHER_KIND.test(words[index - 1] ?? "")),
  );
}

/** Long, and with a stretch in which letters and digits are mixed as in no model's or region's name. */
export const looksSecret = (value: string): boolean =>
  /^[\w+=-]{20,}$/.test(value) &&
  value.split(/[_-]/).some((part) => part.length >= 12 && /\d/.test(part) && /[a-z]/i.test(part));
