import { expect } from "chai";
import { tester } from "footlight";

const order = (url: string, sku: number, email: string) => fetch(url, { method: "POST", body: JSON.stringify({ sku, email }) });

describe("the shop", function () {
  // The first use of Mailbox compiles it.
  this.timeout(60_000);

  it("lists what is in stock", async () => {
    const shop = await tester("Shop");
    await shop.AddProduct({ name: "Lamp" });
    await shop.AddProduct({ name: "Curtain", stock: 0 });
    const [url] = await shop.Serve();

    expect(await (await fetch(url)).json()).to.deep.equal(["Lamp"]);
  });

  it("sells the last one once", async () => {
    const shop = await tester("Shop");
    const [sku] = await shop.AddProduct({ name: "Lamp" });
    const [url] = await shop.Serve();

    expect((await order(url, sku, "first@example.com")).status).to.equal(201);
    expect((await order(url, sku, "second@example.com")).status).to.equal(409);
    await shop.CheckStock({ sku, left: 0 });
    expect(await shop.Buyers({ sku })).to.deep.equal(["first@example.com"]);
  });

  it("mails one receipt", async () => {
    const [shop, mailbox] = await Promise.all([tester("Shop"), tester("Mailbox")]);
    const [smtp] = await mailbox.Address();
    const [sku] = await shop.AddProduct({ name: "Lamp" });
    const [url] = await shop.Serve({ smtp });

    await order(url, sku, "buyer@example.com");
    const [subject, body] = await mailbox.Next();
    expect(subject).to.equal("Your order");
    expect(body).to.contain(`Product ${sku}`);
    expect(await mailbox.try.Next({ seconds: 0.05 })).to.equal("failed");
  });
});
