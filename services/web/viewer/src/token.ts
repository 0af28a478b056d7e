// A token lasts as long as its tab. Where a browser forbids storage, it lasts as long as the page.

const KEY = "reel.token";

let token = storedToken();

export function currentToken(): string | undefined {
  return token === "" ? undefined : token;
}

/**
 * Strips a leading "Authorization: Bearer", in case the token was copied from a request's
 * headers.
 */
export function saveToken(text: string): void {
  token = text.trim().replace(/^(authorization:\s*)?bearer\s+/i, "");
  try {
    sessionStorage.setItem(KEY, token);
  } catch {
    // Storage is forbidden, so the token stays in memory only.
  }
}

export function forgetToken(): void {
  saveToken("");
}

function storedToken(): string {
  try {
    return sessionStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}
