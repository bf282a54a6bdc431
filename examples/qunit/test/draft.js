/* global keepDraft */
QUnit.module("keepDraft", (hooks) => {
  let field;

  hooks.beforeEach(() => {
    field = document.querySelector("#qunit-fixture textarea");
    localStorage.setItem("draft:comment", "Lovely");
    keepDraft(field);
  });

  hooks.afterEach(() => localStorage.removeItem("draft:comment"));

  QUnit.test("restores a draft", (assert) => {
    assert.strictEqual(field.value, "Lovely");
  });

  QUnit.test("stores what is typed", (assert) => {
    field.value += " mug";
    field.dispatchEvent(new InputEvent("input"));
    assert.strictEqual(localStorage.getItem("draft:comment"), "Lovely mug");
  });

  QUnit.test("forgets a draft that was sent", (assert) => {
    field.form.addEventListener("submit", (event) => event.preventDefault());
    field.form.requestSubmit();
    assert.strictEqual(localStorage.getItem("draft:comment"), null);
  });
});
