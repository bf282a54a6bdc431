import { expect } from "chai";

interface Badge {
  text: string;
  onDismiss?: () => void;
}

function mount({ text, onDismiss }: Badge): HTMLElement {
  const badge = document.createElement("span");
  badge.className = "badge-NUMBER";
  badge.textContent = text;
  badge.role = "status";
  badge.addEventListener("click", () => {
    badge.remove();
    onDismiss?.();
  });
  return document.body.appendChild(badge);
}

describe("badge NUMBER", () => {
  afterEach(() => document.querySelectorAll(".badge-NUMBER").forEach((badge) => badge.remove()));

  it("shows its text", () => {
    expect(mount({ text: "3 new" }).textContent).to.equal("3 new");
  });

  it("keeps markup as text", () => {
    expect(mount({ text: "<b>3</b>" }).children).to.have.length(0);
  });

  it("has a role", () => {
    expect(mount({ text: "new" }).getAttribute("role")).to.equal("status");
  });

  it("has a class", () => {
    expect([...mount({ text: "new" }).classList]).to.deep.equal(["badge-NUMBER"]);
  });

  it("is in the body", () => {
    expect(mount({ text: "new" }).parentElement).to.equal(document.body);
  });

  it("takes room", () => {
    expect(mount({ text: "wide" }).offsetWidth).to.be.above(0);
  });

  it("is inline", () => {
    expect(getComputedStyle(mount({ text: "new" })).display).to.equal("inline");
  });

  it("follows the one before", () => {
    const first = mount({ text: "first" });
    expect(mount({ text: "second" }).previousElementSibling).to.equal(first);
  });

  it("goes when clicked", () => {
    const badge = mount({ text: "new" });
    badge.click();
    expect(badge.isConnected).to.equal(false);
  });

  it("tells its owner", () => {
    let dismissed = 0;
    mount({ text: "new", onDismiss: () => dismissed++ }).click();
    expect(dismissed).to.equal(1);
  });
});
