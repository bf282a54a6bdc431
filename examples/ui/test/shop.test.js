import { expect } from "chai";
import { snapshot, ui } from "footlight";
import { beforeEach, describe, it } from "mocha";

describe("the shop", () => {
  let page;

  beforeEach(async () => {
    page = await ui.open("app/index.html");
  });

  async function order(tea, packets) {
    await page.object("Tea").select(tea);
    await page.object("Packets").fill(packets);
    await page.object("Add to cart").click();
  }

  it("lists what is ordered", async () => {
    await order("Sencha", "2");
    await order("Assam", "1");
    await snapshot(await page.object("Cart").data());
  });

  it("removes a line", async () => {
    await order("Rooibos", "3");
    const line = page.object("Cart").find({ role: "row", text: /Rooibos/ });
    expect(await line.exists()).to.equal(true);

    await line.find({ role: "button", name: "Remove" }).click();
    await line.absent();
  });
});
