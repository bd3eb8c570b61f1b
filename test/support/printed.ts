// Fails a test whose command prints a value that was never turned into words.
import { expect } from 'vitest';

/** Some states quote a program that itself prints `[NaN]`, or looks up the host "undefined". */
const UNWRITTEN = /\[object Object\]|(?<!\[)\bNaN\b|(?<!ENOTFOUND |")\bundefined\b|\bInvalid Date\b/;

export function checkPrinted(text: string) {
  // An error thrown here would be caught by the command.
  if (UNWRITTEN.test(text)) expect.soft(text).not.toMatch(UNWRITTEN);
}
