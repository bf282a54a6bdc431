/* exported keepDraft */

/** Keeps what is typed in a field, so that it is there after a reload. Sending the form forgets it. */
function keepDraft(field) {
  const key = `draft:${field.name}`;
  field.value = localStorage.getItem(key) ?? "";
  field.addEventListener("input", () => localStorage.setItem(key, field.value));
  field.form.addEventListener("submit", () => localStorage.removeItem(key));
}
