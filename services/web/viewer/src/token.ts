// A token lasts as long as its tab. Where a browser forbids storage, it lasts as long as the page.

const KEY = "reel.token";

let remembered: string | undefined;

export function currentToken(): string | undefined {
  try {
    return remembered ?? sessionStorage.getItem(KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

export function keepToken(token: string): void {
  remembered = token;
  try {
    sessionStorage.setItem(KEY, token);
  } catch {
    // `remembered` has it.
  }
}
