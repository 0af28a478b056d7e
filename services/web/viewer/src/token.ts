// A token lasts as long as its tab. Where a browser forbids storage, it lasts as long as the page.

const KEY = "reel.token";

let token = storedToken();

export function currentToken(): string | undefined {
  return token === "" ? undefined : token;
}

/** It may have been copied from a request's headers, with the words that come before it there. */
export function keepToken(text: string): void {
  token = text.trim().replace(/^(authorization:\s*)?bearer\s+/i, "");
  try {
    sessionStorage.setItem(KEY, token);
  } catch {
    // `token` has it.
  }
}

export function forgetToken(): void {
  keepToken("");
}

function storedToken(): string {
  try {
    return sessionStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}
